package service

import (
	"context"
	"maps"
	"net/http"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"

	"rpcparity/shared/contract"
	pb "rpcparity/shared/gen/conformancev1"
)

// Protocols allows the one HTTP version, with or without TLS.
func Protocols(version pb.HTTPVersion) *http.Protocols {
	http2 := version == pb.HTTPVersion_HTTP_VERSION_2
	var protocols http.Protocols
	protocols.SetHTTP1(!http2)
	protocols.SetHTTP2(http2)
	protocols.SetUnencryptedHTTP2(http2)
	return &protocols
}

// AddHeaders appends to connect-go's metadata, in which binary values stay base64.
func AddHeaders(target *connect.Header, headers []*pb.Header) {
	for _, header := range headers {
		for _, value := range header.Value {
			target.Add(header.Name, value)
		}
	}
}

type library struct{}

func (library) Describe(ctx context.Context) *pb.ConformancePayload_RequestInfo {
	call, _ := connect.CallInfoForServerContext(ctx)
	info := &pb.ConformancePayload_RequestInfo{RequestHeaders: contract.Headers(call.RequestHeader().All())}
	if request, overHTTP := connecthttp.ServerInfoForContext(ctx); overHTTP && request.HTTPMethod() == http.MethodGet {
		query := contract.Headers(maps.All(request.HTTPGetQueryParams()))
		info.ConnectGetInfo = &pb.ConformancePayload_ConnectGetInfo{QueryParams: query}
	}
	return info
}

func (library) SetMetadata(ctx context.Context, headers, trailers []*pb.Header) error {
	call, _ := connect.CallInfoForServerContext(ctx)
	AddHeaders(call.ResponseHeader(), headers)
	AddHeaders(call.ResponseTrailer(), trailers)
	return nil
}

func (library) NewError(status *pb.Error) error {
	err := connect.NewError(connect.Code(status.Code), status.GetMessage())
	for _, detail := range status.Details {
		err = err.WithDetail(&connect.ErrorDetail{Type: string(detail.MessageName()), Value: detail.Value})
	}
	return err
}

func (library) CodeOf(err error) pb.Code {
	return pb.Code(connect.CodeOf(err))
}
