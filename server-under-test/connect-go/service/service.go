// Package service is ConformanceService on connect-go. The client program hosts it too, for in-process calls.
package service

import (
	"context"

	"connectrpc.com/connect/v2"

	pb "rpcparity/shared/gen/conformancev1"
	stubs "rpcparity/shared/gen/conformancev1/conformancev1connect"
	"rpcparity/shared/script"
)

// NewServer returns a server with the service registered.
func NewServer(journal script.JournalSink) *connect.Server {
	server := connect.NewServer()
	stubs.RegisterConformanceServiceHandler(server, handler{player: script.Player{Library: library{}, Journal: journal}})
	return server
}

type handler struct {
	stubs.UnimplementedConformanceServiceHandler
	player script.Player
}

func (h handler) Unary(ctx context.Context, request *pb.UnaryRequest) (*pb.UnaryResponse, error) {
	payload, err := h.player.Unary(ctx, request)
	return &pb.UnaryResponse{Payload: payload}, err
}

func (h handler) IdempotentUnary(
	ctx context.Context, request *pb.IdempotentUnaryRequest,
) (*pb.IdempotentUnaryResponse, error) {
	payload, err := h.player.Unary(ctx, request)
	return &pb.IdempotentUnaryResponse{Payload: payload}, err
}

func (h handler) ClientStream(
	ctx context.Context, stream stubs.ConformanceServiceClientStreamServerStream,
) (*pb.ClientStreamResponse, error) {
	payload, err := h.player.ClientStream(ctx, stream.Receive)
	return &pb.ClientStreamResponse{Payload: payload}, err
}

func (h handler) ServerStream(
	ctx context.Context, request *pb.ServerStreamRequest, stream stubs.ConformanceServiceServerStreamServerStream,
) error {
	return h.player.ServerStream(ctx, request, script.Replies{
		SendHeaders: stream.SendHeaders,
		Send:        func(p *pb.ConformancePayload) error { return stream.Send(&pb.ServerStreamResponse{Payload: p}) },
	})
}

func (h handler) BidiStream(ctx context.Context, stream stubs.ConformanceServiceBidiStreamServerStream) error {
	return h.player.BidiStream(ctx, stream.Receive, script.Replies{
		SendHeaders: stream.SendHeaders,
		Send:        func(p *pb.ConformancePayload) error { return stream.Send(&pb.BidiStreamResponse{Payload: p}) },
	})
}
