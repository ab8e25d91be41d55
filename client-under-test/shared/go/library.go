// Package client runs a process as a client program, whichever library makes the calls.
package client

import (
	"context"
	"crypto/tls"

	pb "rpcparity/shared/gen/conformancev1"
	"rpcparity/shared/script"
)

// Library opens connections that have the settings of a request.
type Library interface {
	// Dial takes a nil config for cleartext.
	Dial(request *pb.ClientCompatRequest, address string, config *tls.Config) (Connection, error)
	// Host serves the library's own handlers in this process.
	Host(request *pb.ClientCompatRequest, journal script.JournalSink) (Connection, error)
}

// Connection carries any number of calls at once.
type Connection interface {
	NewCall(ctx context.Context, headers []*pb.Header) (Call, error)
	Close()
}

// Call is one RPC: one of the service's methods is called, and then Report.
type Call interface {
	Unary(*pb.UnaryRequest) (*pb.UnaryResponse, error)
	IdempotentUnary(*pb.IdempotentUnaryRequest) (*pb.IdempotentUnaryResponse, error)
	Unimplemented(*pb.UnimplementedRequest) (*pb.UnimplementedResponse, error)
	ServerStream(*pb.ServerStreamRequest) (receive func() (*pb.ServerStreamResponse, error), err error)
	ClientStream() (ClientStream, error)
	BidiStream() (BidiStream, error)
	// Report gives the metadata and the status of a call that ended with err, which may be nil.
	Report(err error) *pb.ClientResponseResult
}

// ClientStream is an open call of the method of that name.
type ClientStream struct {
	Send            func(*pb.ClientStreamRequest) error
	CloseAndReceive func() (*pb.ClientStreamResponse, error)
	// Receive waits without half-closing. After a cancel, a half-close could still reach the server first.
	Receive func(response any) error
}

// BidiStream is an open call of the method of that name.
type BidiStream struct {
	Send      func(*pb.BidiStreamRequest) error
	CloseSend func() error
	Receive   func() (*pb.BidiStreamResponse, error)
}
