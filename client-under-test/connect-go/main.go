// The client program for connect-go.
package main

import (
	"crypto/tls"
	"net/http"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"connectrpc.com/connect/v2/connectinprocess"

	"rpcparity/client"
	"rpcparity/connect-go-server/service"
	pb "rpcparity/shared/gen/conformancev1"
	"rpcparity/shared/script"
)

func main() {
	client.Run(library{})
}

type library struct{}

func (library) Dial(request *pb.ClientCompatRequest, address string, config *tls.Config) (client.Connection, error) {
	url := "http://" + address
	if config != nil {
		url = "https://" + address
	}
	sockets := &http.Transport{TLSClientConfig: config, Protocols: service.Protocols(request.HttpVersion)}
	transport := connecthttp.NewTransport(&http.Client{Transport: sockets}, url, options(request)...)
	return connection{transport: transport, close: sockets.CloseIdleConnections}, nil
}

// Host passes on no setting: this transport copies messages, so it has no codec, compression or size limit.
func (library) Host(_ *pb.ClientCompatRequest, journal script.JournalSink) (client.Connection, error) {
	return connection{transport: connectinprocess.New(service.NewServer(journal)), close: func() {}}, nil
}

func options(request *pb.ClientCompatRequest) []connecthttp.Option {
	options := []connecthttp.Option{connecthttp.WithReadMaxBytes(int(request.MessageReceiveLimit))}
	switch request.Protocol {
	case pb.Protocol_PROTOCOL_GRPC:
		options = append(options, connecthttp.WithGRPC())
	case pb.Protocol_PROTOCOL_GRPC_WEB:
		options = append(options, connecthttp.WithGRPCWeb())
	}
	if request.Codec == pb.Codec_CODEC_JSON {
		options = append(options, connecthttp.WithProtoJSON())
	}
	if request.Compression == pb.Compression_COMPRESSION_GZIP {
		options = append(options, connecthttp.WithSendGzip())
	}
	if request.UseGetHttpMethod {
		options = append(options, connecthttp.WithHTTPGet())
	}
	return options
}

type connection struct {
	transport connect.Transport
	close     func()
}

func (c connection) Close() {
	c.close()
}
