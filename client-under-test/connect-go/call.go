package main

import (
	"context"
	"errors"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connectproto"

	"rpcparity/client"
	"rpcparity/connect-go-server/service"
	"rpcparity/shared/contract"
	pb "rpcparity/shared/gen/conformancev1"
	stubs "rpcparity/shared/gen/conformancev1/conformancev1connect"
)

type call struct {
	ctx    context.Context
	info   *connect.CallInfo
	stub   stubs.ConformanceServiceClient
	stream connect.ClientStream
}

func (c connection) NewCall(ctx context.Context, headers []*pb.Header) (client.Call, error) {
	ctx, info := connect.NewClientContext(ctx)
	service.AddHeaders(info.RequestHeader(), headers)
	call := &call{ctx: ctx, info: info}
	call.stub = stubs.NewConformanceServiceClient(connect.NewClient(c.transport, call.keepStream))
	return call, nil
}

// keepStream is an interceptor. The stub of a client stream cannot receive without half-closing.
func (c *call) keepStream(next connect.ClientFunc) connect.ClientFunc {
	return func(ctx context.Context, spec connect.Spec) (stream connect.ClientStream, err error) {
		c.stream, err = next(ctx, spec)
		return c.stream, err
	}
}

func (c *call) Unary(request *pb.UnaryRequest) (*pb.UnaryResponse, error) {
	return c.stub.Unary(c.ctx, request)
}

func (c *call) IdempotentUnary(request *pb.IdempotentUnaryRequest) (*pb.IdempotentUnaryResponse, error) {
	return c.stub.IdempotentUnary(c.ctx, request)
}

func (c *call) Unimplemented(request *pb.UnimplementedRequest) (*pb.UnimplementedResponse, error) {
	return c.stub.Unimplemented(c.ctx, request)
}

func (c *call) ServerStream(request *pb.ServerStreamRequest) (func() (*pb.ServerStreamResponse, error), error) {
	stream, err := c.stub.ServerStream(c.ctx, request)
	return stream.Receive, err
}

func (c *call) ClientStream() (client.ClientStream, error) {
	stream, err := c.stub.ClientStream(c.ctx)
	if err != nil {
		return client.ClientStream{}, err
	}
	return client.ClientStream{Send: stream.Send, CloseAndReceive: stream.CloseAndReceive, Receive: c.stream.Receive}, nil
}

func (c *call) BidiStream() (client.BidiStream, error) {
	stream, err := c.stub.BidiStream(c.ctx)
	return client.BidiStream{Send: stream.Send, CloseSend: stream.CloseSend, Receive: stream.Receive}, err
}

func (c *call) Report(err error) *pb.ClientResponseResult {
	result := &pb.ClientResponseResult{
		ResponseHeaders:  contract.Headers(c.info.ResponseHeader().All()),
		ResponseTrailers: contract.Headers(c.info.ResponseTrailer().All()),
	}
	if err != nil {
		result.Error = status(err)
	}
	return result
}

func status(err error) *pb.Error {
	failure, coded := errors.AsType[*connect.Error](err)
	if !coded {
		failure = connect.NewError(contextCode(err), err.Error())
	}
	status := &pb.Error{Code: pb.Code(failure.Code()), Message: new(contract.Text(failure.Message()))}
	for _, detail := range failure.Details() {
		status.Details = append(status.Details, connectproto.ErrorDetailToAny(detail))
	}
	return status
}

// contextCode follows connect.ClientStream, which documents a context's bare errors as a way to report these codes.
func contextCode(err error) connect.Code {
	switch {
	case errors.Is(err, context.Canceled):
		return connect.CodeCanceled
	case errors.Is(err, context.DeadlineExceeded):
		return connect.CodeDeadlineExceeded
	default:
		return connect.CodeUnknown
	}
}
