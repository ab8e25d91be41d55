// The client program for grpc-go.
package main

import (
	"context"
	"crypto/tls"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/test/bufconn"

	"rpcparity/client"
	"rpcparity/grpc-go-server/service"
	pb "rpcparity/shared/gen/conformancev1"
	"rpcparity/shared/script"
)

// bufconnSize stands in for a socket's buffer, and bufconn has no default for it.
const bufconnSize = 64 << 10

func main() {
	client.Run(library{})
}

type library struct{}

func (library) Dial(request *pb.ClientCompatRequest, address string, config *tls.Config) (client.Connection, error) {
	channel, err := grpc.NewClient(address, options(request, config)...)
	return connection{channel: channel}, err
}

func (library) Host(request *pb.ClientCompatRequest, journal script.JournalSink) (client.Connection, error) {
	listener := bufconn.Listen(bufconnSize)
	server := service.NewServer(journal, request.InProcess.ServerReceiveLimit)
	go server.Serve(listener)
	dialer := grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
		return listener.DialContext(ctx)
	})
	channel, err := grpc.NewClient("passthrough:///in-process", append(options(request, nil), dialer)...)
	return connection{channel: channel, server: server}, err
}

func options(request *pb.ClientCompatRequest, config *tls.Config) []grpc.DialOption {
	perCall := []grpc.CallOption{grpc.MaxCallRecvMsgSize(service.MaxSize(request.MessageReceiveLimit))}
	if request.Compression == pb.Compression_COMPRESSION_GZIP {
		perCall = append(perCall, grpc.UseCompressor(gzip.Name))
	}
	return []grpc.DialOption{
		grpc.WithTransportCredentials(service.Credentials(config)),
		grpc.WithDefaultCallOptions(perCall...),
	}
}

type connection struct {
	channel *grpc.ClientConn
	// server is set if it runs in this process.
	server *grpc.Server
}

func (c connection) Close() {
	c.channel.Close()
	if c.server != nil {
		c.server.Stop()
	}
}
