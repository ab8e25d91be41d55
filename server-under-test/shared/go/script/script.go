// Package script is what the handlers of ConformanceService do, whichever library calls them.
package script

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"rpcparity/shared/contract"
	pb "rpcparity/shared/gen/conformancev1"
)

// Library is the part of a handler that differs between RPC libraries. Each ctx is a handler's.
type Library interface {
	// Describe gives the call's headers and, for a Connect GET, its query.
	Describe(ctx context.Context) *pb.ConformancePayload_RequestInfo
	SetMetadata(ctx context.Context, headers, trailers []*pb.Header) error
	// NewError makes the error with which a handler ends a call in this status.
	NewError(status *pb.Error) error
	CodeOf(err error) pb.Code
}

// Player plays the script that comes with each call.
type Player struct {
	Library Library
	// Journal is nil if the runner asked for none.
	Journal JournalSink
}

// Replies is the sending side of a handler's stream.
type Replies struct {
	SendHeaders func() error
	Send        func(*pb.ConformancePayload) error
}

// UnaryRequest is the request of Unary or of IdempotentUnary.
type UnaryRequest interface {
	proto.Message
	GetResponseDefinition() *pb.UnaryResponseDefinition
}

// Unary handles Unary and IdempotentUnary.
func (p Player) Unary(ctx context.Context, request UnaryRequest) (*pb.ConformancePayload, error) {
	c := p.begin(ctx, request)
	defer c.end()
	return c.replyOnce(request.GetResponseDefinition())
}

// ClientStream handles ClientStream.
func (p Player) ClientStream(
	ctx context.Context, receive func() (*pb.ClientStreamRequest, error),
) (*pb.ConformancePayload, error) {
	c := p.begin(ctx)
	defer c.end()
	first, more, err := read(c, receive)
	if more {
		err = readRest(c, receive)
	}
	if err != nil {
		return nil, err
	}
	return c.replyOnce(first.GetResponseDefinition())
}

// ServerStream handles ServerStream.
func (p Player) ServerStream(ctx context.Context, request *pb.ServerStreamRequest, replies Replies) error {
	c := p.begin(ctx, request)
	defer c.end()
	rounds := 1
	if value, found := contract.HeaderValue(c.info.RequestHeaders, contract.RepeatHeader); found {
		var err error
		if rounds, err = strconv.Atoi(value); err != nil {
			message := fmt.Sprintf("%s is not a count: %q", contract.RepeatHeader, value)
			return p.Library.NewError(&pb.Error{Code: pb.Code_CODE_INVALID_ARGUMENT, Message: &message})
		}
	}
	s, err := c.openStream(request.GetResponseDefinition(), rounds, replies)
	if err != nil {
		return err
	}
	return s.finish()
}

// BidiStream handles BidiStream.
func (p Player) BidiStream(ctx context.Context, receive func() (*pb.BidiStreamRequest, error), replies Replies) error {
	c := p.begin(ctx)
	defer c.end()
	first, more, err := read(c, receive)
	if more && !first.FullDuplex {
		more, err = false, readRest(c, receive)
	}
	if err != nil {
		return err
	}
	s, err := c.openStream(first.GetResponseDefinition(), 1, replies)
	if err != nil {
		return err
	}
	for more && s.sent < s.total {
		if err := s.sendNext(); err != nil {
			return err
		}
		if _, more, err = read(c, receive); err != nil {
			return err
		}
	}
	return s.finish()
}

// read takes one request. It reports false once the input has ended, with an error unless it ended cleanly.
func read[Request proto.Message](c *call, receive func() (Request, error)) (Request, bool, error) {
	request, err := receive()
	if err == nil {
		c.noteRequest(request)
		return request, true, nil
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	c.noteInputEnd(err)
	return request, false, err
}

func readRest[Request proto.Message](c *call, receive func() (Request, error)) error {
	for {
		if _, more, err := read(c, receive); !more {
			return err
		}
	}
}

func (c *call) replyOnce(script *pb.UnaryResponseDefinition) (*pb.ConformancePayload, error) {
	if err := c.Library.SetMetadata(c.ctx, script.GetResponseHeaders(), script.GetResponseTrailers()); err != nil {
		return nil, err
	}
	if err := contract.Pause(c.ctx, script.GetResponseDelayMs()); err != nil {
		return nil, err
	}
	if script.GetError() != nil {
		return nil, c.fail(script.GetError(), pack(c.takeInfo()))
	}
	c.noteReply()
	return &pb.ConformancePayload{Data: script.GetResponseData(), RequestInfo: c.takeInfo()}, nil
}

func (c *call) fail(scripted *pb.Error, moreDetails ...*anypb.Any) error {
	status := proto.CloneOf(scripted)
	status.Details = append(status.Details, moreDetails...)
	return c.Library.NewError(status)
}

// stream is the progress of a script with several replies.
type stream struct {
	*call
	script      *pb.StreamResponseDefinition
	replies     Replies
	sent, total int
}

func (c *call) openStream(script *pb.StreamResponseDefinition, rounds int, replies Replies) (*stream, error) {
	s := &stream{call: c, script: script, replies: replies, total: rounds * len(script.GetResponseData())}
	if err := c.Library.SetMetadata(c.ctx, script.GetResponseHeaders(), script.GetResponseTrailers()); err != nil {
		return nil, err
	}
	return s, c.noteFailure(replies.SendHeaders())
}

func (s *stream) sendNext() error {
	if err := contract.Pause(s.ctx, s.script.ResponseDelayMs); err != nil {
		return err
	}
	data := s.script.ResponseData[s.sent%len(s.script.ResponseData)]
	s.sent++
	s.noteReply()
	return s.noteFailure(s.replies.Send(&pb.ConformancePayload{Data: data, RequestInfo: s.takeInfo()}))
}

// finish sends the replies that are left and returns the scripted status.
func (s *stream) finish() error {
	for s.sent < s.total {
		if err := s.sendNext(); err != nil {
			return err
		}
	}
	switch {
	case s.script.GetError() == nil:
		return nil
	case s.sent == 0:
		return s.fail(s.script.Error, pack(s.takeInfo()))
	default:
		return s.fail(s.script.Error)
	}
}
