package script

import (
	"context"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"rpcparity/shared/contract"
	pb "rpcparity/shared/gen/conformancev1"
	"rpcparity/shared/gen/rpcparityv1"
)

// JournalSink takes the present state of one call's journal, which it must copy to keep.
type JournalSink func(*rpcparityv1.Journal)

// call keeps what one handler has seen, both for echoing and for the journal.
type call struct {
	Player
	ctx context.Context
	// info is what has not been echoed yet, or nil.
	info         *pb.ConformancePayload_RequestInfo
	stopWatching func() bool

	// mu guards journal, which a cancellation changes from another goroutine.
	mu      sync.Mutex
	journal *rpcparityv1.Journal
}

func (p Player) begin(ctx context.Context, requests ...proto.Message) *call {
	info := p.Library.Describe(ctx)
	if deadline, set := ctx.Deadline(); set {
		info.TimeoutMs = new(max(0, time.Until(deadline).Milliseconds()))
	}
	journal := &rpcparityv1.Journal{TimeoutMs: info.TimeoutMs}
	journal.Attempt, _ = contract.HeaderValue(info.RequestHeaders, contract.AttemptHeader)
	for _, header := range info.RequestHeaders {
		journal.RequestHeaders = append(journal.RequestHeaders,
			&rpcparityv1.HeaderField{Name: header.Name, Value: header.Value})
	}
	c := &call{Player: p, ctx: ctx, info: info, journal: journal}
	for _, request := range requests {
		c.noteRequest(request)
	}
	c.publish(false)
	c.stopWatching = context.AfterFunc(ctx, func() { c.publish(false) })
	return c
}

func (c *call) end() {
	c.stopWatching()
	c.publish(true)
}

func (c *call) publish(closed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.Journal == nil || c.journal.Closed {
		return
	}
	c.journal.Cancelled, c.journal.Closed = c.cancelled(), closed
	c.Journal(c.journal)
}

func (c *call) cancelled() bool {
	return c.journal.Cancelled || c.ctx.Err() != nil
}

// takeInfo returns the whole info the first time, and from then on only the requests since the last time.
func (c *call) takeInfo() *pb.ConformancePayload_RequestInfo {
	info := c.info
	c.info = nil
	return info
}

func (c *call) noteRequest(request proto.Message) {
	packed := pack(request)
	if c.info == nil {
		c.info = &pb.ConformancePayload_RequestInfo{}
	}
	c.info.Requests = append(c.info.Requests, packed)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.journal.Requests = append(c.journal.Requests, packed)
}

func (c *call) noteInputEnd(err error) {
	end := rpcparityv1.InputEnd_INPUT_END_CLEAN
	if c.noteFailure(err) != nil {
		end = rpcparityv1.InputEnd_INPUT_END_FAILED
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.journal.InputEnd = end
}

func (c *call) noteReply() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.cancelled() {
		c.journal.ResponsesSent++
	}
}

// noteFailure passes on the outcome of a read or a send, which may tell of a cancellation before the context does.
func (c *call) noteFailure(err error) error {
	if err == nil {
		return nil
	}
	if code := c.Library.CodeOf(err); code == pb.Code_CODE_CANCELED || code == pb.Code_CODE_DEADLINE_EXCEEDED {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.journal.Cancelled = true
	}
	return err
}

func pack(message proto.Message) *anypb.Any {
	packed, err := anypb.New(message)
	if err != nil {
		// Only text that is not UTF-8 fails, and both decoding and contract.Text keep that out.
		panic(err)
	}
	return packed
}
