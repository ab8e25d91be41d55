package client

import (
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/proto"

	"rpcparity/shared/contract"
	pb "rpcparity/shared/gen/conformancev1"
	"rpcparity/shared/gen/rpcparityv1"
	"rpcparity/shared/script"
)

// journalGrace is the time that a handler gets to end, beyond its scripted delays.
const journalGrace = 500 * time.Millisecond

// journals passes the journals of in-process handlers to the calls that wait for them.
type journals struct {
	byAttempt sync.Map
}

type expectedJournal struct {
	latest atomic.Pointer[rpcparityv1.Journal]
	closed chan struct{}
}

func (j *journals) expect(request *pb.ClientCompatRequest) (expected *expectedJournal, forget func()) {
	attempt, _ := contract.HeaderValue(request.RequestHeaders, contract.AttemptHeader)
	expected = &expectedJournal{closed: make(chan struct{})}
	j.byAttempt.Store(attempt, expected)
	return expected, func() { j.byAttempt.Delete(attempt) }
}

func (j *journals) take(journal *rpcparityv1.Journal) {
	found, waiting := j.byAttempt.Load(journal.Attempt)
	if !waiting {
		return
	}
	expected := found.(*expectedJournal)
	expected.latest.Store(proto.CloneOf(journal))
	if journal.Closed && j.byAttempt.CompareAndDelete(journal.Attempt, expected) {
		close(expected.closed)
	}
}

// await returns the journal once it closes or the time is up, and nil if no handler ran.
func (e *expectedJournal) await(delay time.Duration) *rpcparityv1.Journal {
	select {
	case <-e.closed:
	case <-time.After(delay + journalGrace):
	}
	return e.latest.Load()
}

// remainingDelay is the longest that the script can still pause for, once so many replies have come.
func remainingDelay(request *pb.ClientCompatRequest, replies int) time.Duration {
	if len(request.RequestMessages) == 0 {
		return 0
	}
	first, _ := request.RequestMessages[0].UnmarshalNew()
	switch first := first.(type) {
	case script.UnaryRequest:
		return contract.Milliseconds(first.GetResponseDefinition().GetResponseDelayMs())
	case streamRequest:
		definition := first.GetResponseDefinition()
		left := max(0, len(definition.GetResponseData())-replies)
		return time.Duration(left) * contract.Milliseconds(definition.GetResponseDelayMs())
	}
	return 0
}

type streamRequest interface {
	GetResponseDefinition() *pb.StreamResponseDefinition
}
