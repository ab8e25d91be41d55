// Package service is ConformanceService on grpc-go. The client program hosts it too, for in-process calls.
package service

import (
	"context"

	"google.golang.org/grpc"
	_ "google.golang.org/grpc/encoding/gzip" // Registers the compressor.

	pb "rpcparity/shared/gen/conformancev1"
	"rpcparity/shared/script"
)

// NewServer returns a server with the service registered.
func NewServer(journal script.JournalSink, receiveLimit uint32, options ...grpc.ServerOption) *grpc.Server {
	server := grpc.NewServer(append(options, grpc.MaxRecvMsgSize(MaxSize(receiveLimit)))...)
	pb.RegisterConformanceServiceServer(server, handler{player: script.Player{Library: library{}, Journal: journal}})
	return server
}

type handler struct {
	pb.UnimplementedConformanceServiceServer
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

func (h handler) ClientStream(stream pb.ConformanceService_ClientStreamServer) error {
	payload, err := h.player.ClientStream(stream.Context(), stream.Recv)
	if err != nil {
		return err
	}
	return stream.SendAndClose(&pb.ClientStreamResponse{Payload: payload})
}

func (h handler) ServerStream(request *pb.ServerStreamRequest, stream pb.ConformanceService_ServerStreamServer) error {
	return h.player.ServerStream(stream.Context(), request, script.Replies{
		SendHeaders: func() error { return stream.SendHeader(nil) },
		Send:        func(p *pb.ConformancePayload) error { return stream.Send(&pb.ServerStreamResponse{Payload: p}) },
	})
}

func (h handler) BidiStream(stream pb.ConformanceService_BidiStreamServer) error {
	return h.player.BidiStream(stream.Context(), stream.Recv, script.Replies{
		SendHeaders: func() error { return stream.SendHeader(nil) },
		Send:        func(p *pb.ConformancePayload) error { return stream.Send(&pb.BidiStreamResponse{Payload: p}) },
	})
}
