package main

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"rpcparity/client"
	"rpcparity/grpc-go-server/service"
	"rpcparity/shared/contract"
	pb "rpcparity/shared/gen/conformancev1"
)

type call struct {
	ctx  context.Context
	stub pb.ConformanceServiceClient
	// A unary call fills in headers and trailers, and a stream is asked for them.
	headers, trailers metadata.MD
	stream            grpc.ClientStream
}

func (c connection) NewCall(ctx context.Context, headers []*pb.Header) (client.Call, error) {
	md, err := service.ToMetadata(headers)
	return &call{ctx: metadata.NewOutgoingContext(ctx, md), stub: pb.NewConformanceServiceClient(c.channel)}, err
}

func (c *call) Unary(request *pb.UnaryRequest) (*pb.UnaryResponse, error) {
	return c.stub.Unary(c.ctx, request, c.keepMetadata()...)
}

func (c *call) IdempotentUnary(request *pb.IdempotentUnaryRequest) (*pb.IdempotentUnaryResponse, error) {
	return c.stub.IdempotentUnary(c.ctx, request, c.keepMetadata()...)
}

func (c *call) Unimplemented(request *pb.UnimplementedRequest) (*pb.UnimplementedResponse, error) {
	return c.stub.Unimplemented(c.ctx, request, c.keepMetadata()...)
}

func (c *call) keepMetadata() []grpc.CallOption {
	return []grpc.CallOption{grpc.Header(&c.headers), grpc.Trailer(&c.trailers)}
}

func (c *call) ServerStream(request *pb.ServerStreamRequest) (func() (*pb.ServerStreamResponse, error), error) {
	stream, err := c.stub.ServerStream(c.ctx, request)
	if err != nil {
		return nil, err
	}
	c.stream = stream
	return stream.Recv, nil
}

func (c *call) ClientStream() (client.ClientStream, error) {
	stream, err := c.stub.ClientStream(c.ctx)
	if err != nil {
		return client.ClientStream{}, err
	}
	c.stream = stream
	return client.ClientStream{Send: stream.Send, CloseAndReceive: stream.CloseAndRecv, Receive: stream.RecvMsg}, nil
}

func (c *call) BidiStream() (client.BidiStream, error) {
	stream, err := c.stub.BidiStream(c.ctx)
	if err != nil {
		return client.BidiStream{}, err
	}
	c.stream = stream
	return client.BidiStream{Send: stream.Send, CloseSend: stream.CloseSend, Receive: stream.Recv}, nil
}

func (c *call) Report(err error) *pb.ClientResponseResult {
	if c.stream != nil {
		// Header fails only with the call's own status, which err has.
		c.headers, _ = c.stream.Header()
		c.trailers = c.stream.Trailer()
	}
	result := &pb.ClientResponseResult{
		ResponseHeaders:  service.FromMetadata(c.headers),
		ResponseTrailers: service.FromMetadata(c.trailers),
	}
	if err != nil {
		s := status.Convert(err).Proto()
		result.Error = &pb.Error{Code: pb.Code(s.Code), Message: new(contract.Text(s.Message)), Details: s.Details}
	}
	return result
}
