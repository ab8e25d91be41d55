package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"google.golang.org/protobuf/proto"

	"rpcparity/shared/contract"
	pb "rpcparity/shared/gen/conformancev1"
)

// sequence takes one call through the steps of its stream type.
type sequence struct {
	request  *pb.ClientCompatRequest
	ctx      context.Context
	cancel   context.CancelFunc
	call     Call
	payloads []*pb.ConformancePayload
	unsent   int
	// err is how the call ended, and nil for success.
	err error
}

type reply interface {
	GetPayload() *pb.ConformancePayload
}

func newSequence(request *pb.ClientCompatRequest) *sequence {
	s := &sequence{request: request}
	if request.TimeoutMs == nil {
		s.ctx, s.cancel = context.WithCancel(context.Background())
	} else {
		s.ctx, s.cancel = context.WithTimeout(context.Background(), contract.Milliseconds(*request.TimeoutMs))
	}
	return s
}

// run fails only if the call cannot be made.
func (s *sequence) run(connection Connection) (result *pb.ClientResponseResult, err error) {
	if s.call, err = connection.NewCall(s.ctx, s.request.RequestHeaders); err != nil {
		return nil, err
	}
	if err := s.dispatch(); err != nil {
		return nil, err
	}
	result = s.call.Report(s.err)
	result.Payloads, result.NumUnsentRequests = s.payloads, int32(s.unsent)
	return result, nil
}

func (s *sequence) dispatch() error {
	switch method := "/" + s.request.GetService() + "/" + s.request.GetMethod(); method {
	case pb.ConformanceService_Unary_FullMethodName:
		return withMessage(s, unary(s, s.call.Unary))
	case pb.ConformanceService_IdempotentUnary_FullMethodName:
		return withMessage(s, unary(s, s.call.IdempotentUnary))
	case pb.ConformanceService_Unimplemented_FullMethodName:
		return withMessage(s, unary(s, s.call.Unimplemented))
	case pb.ConformanceService_ServerStream_FullMethodName:
		return withMessage(s, s.serverStream)
	case pb.ConformanceService_ClientStream_FullMethodName:
		return withMessages(s, s.clientStream)
	case pb.ConformanceService_BidiStream_FullMethodName:
		return withMessages(s, s.bidiStream)
	default:
		return fmt.Errorf("unknown method %s", method)
	}
}

// withMessages runs steps on the request's messages, if they are of the type that it takes.
func withMessages[Message proto.Message](s *sequence, steps func([]Message) error) error {
	messages := make([]Message, len(s.request.RequestMessages))
	for i, packed := range s.request.RequestMessages {
		messages[i] = messages[i].ProtoReflect().New().Interface().(Message)
		if err := packed.UnmarshalTo(messages[i]); err != nil {
			return fmt.Errorf("request message %d: %w", i+1, err)
		}
	}
	s.err = steps(messages)
	return nil
}

func withMessage[Message proto.Message](s *sequence, steps func(Message) error) error {
	if count := len(s.request.RequestMessages); count != 1 {
		return fmt.Errorf("%s takes one request message, not %d", s.request.GetMethod(), count)
	}
	return withMessages(s, func(messages []Message) error { return steps(messages[0]) })
}

func unary[Message, Response any](s *sequence, method func(Message) (Response, error)) func(Message) error {
	return func(message Message) error {
		s.cancelAfterCloseSend()
		return s.record(method(message))
	}
}

func (s *sequence) serverStream(message *pb.ServerStreamRequest) error {
	receive, err := s.call.ServerStream(message)
	if err != nil {
		return err
	}
	s.cancelAfterCloseSend()
	s.afterReplies()
	return readToEnd(s, receive)
}

func (s *sequence) clientStream(messages []*pb.ClientStreamRequest) error {
	stream, err := s.call.ClientStream()
	if err != nil {
		return err
	}
	s.unsent = len(messages)
	for _, message := range messages {
		if !send(s, stream.Send, message) {
			break
		}
	}
	if s.cancelBeforeCloseSend() || s.ctx.Err() != nil {
		response := &pb.ClientStreamResponse{}
		return s.record(response, stream.Receive(response))
	}
	s.cancelAfterCloseSend()
	return s.record(stream.CloseAndReceive())
}

func (s *sequence) bidiStream(messages []*pb.BidiStreamRequest) error {
	stream, err := s.call.BidiStream()
	if err != nil {
		return err
	}
	s.unsent = len(messages)
	s.afterReplies()
	for _, message := range messages {
		if !send(s, stream.Send, message) {
			break
		}
		if s.request.StreamType == pb.StreamType_STREAM_TYPE_FULL_DUPLEX_BIDI_STREAM {
			if more, err := read(s, stream.Receive); !more {
				return err
			}
		}
	}
	if !s.cancelBeforeCloseSend() && s.ctx.Err() == nil {
		// As with a send, it is the next read that tells why this failed.
		_ = stream.CloseSend()
		s.cancelAfterCloseSend()
	}
	return readToEnd(s, stream.Receive)
}

// send reports whether the message went. If not, the next read gives the call's status.
func send[Message any](s *sequence, write func(Message) error, message Message) bool {
	// A library may notice on another goroutine that the context has ended, and a send would race with that.
	if contract.Pause(s.ctx, s.request.RequestDelayMs) != nil || s.ctx.Err() != nil || write(message) != nil {
		return false
	}
	s.unsent--
	return true
}

// read takes one reply. It reports false once the call has ended, with an error unless it succeeded.
func read[Response any](s *sequence, receive func() (Response, error)) (bool, error) {
	err := s.record(receive())
	if errors.Is(err, io.EOF) {
		return false, nil
	}
	if err == nil {
		s.afterReplies()
	}
	return err == nil, err
}

func readToEnd[Response any](s *sequence, receive func() (Response, error)) error {
	for {
		if more, err := read(s, receive); !more {
			return err
		}
	}
}

func (s *sequence) record(response any, err error) error {
	if err != nil {
		return err
	}
	payload := &pb.ConformancePayload{}
	if r, ok := response.(reply); ok && r.GetPayload() != nil {
		payload = r.GetPayload()
	}
	s.payloads = append(s.payloads, payload)
	return nil
}

// afterReplies stalls and cancels, if either is due at the present number of replies.
func (s *sequence) afterReplies() {
	count := uint32(len(s.payloads))
	if stall := s.request.ReadStall; stall != nil && stall.AfterNumResponses == count {
		time.Sleep(contract.Milliseconds(stall.DurationMs))
	}
	timing, ok := s.request.Cancel.GetCancelTiming().(*pb.ClientCompatRequest_Cancel_AfterNumResponses)
	if ok && timing.AfterNumResponses == count {
		s.cancel()
	}
}

func (s *sequence) cancelBeforeCloseSend() bool {
	due := s.request.Cancel.GetBeforeCloseSend() != nil
	if due {
		s.cancel()
	}
	return due
}

func (s *sequence) cancelAfterCloseSend() {
	if s.request.Cancel == nil {
		return
	}
	switch s.request.Cancel.CancelTiming.(type) {
	case nil, *pb.ClientCompatRequest_Cancel_AfterCloseSendMs:
		time.AfterFunc(contract.Milliseconds(s.request.Cancel.GetAfterCloseSendMs()), s.cancel)
	}
}
