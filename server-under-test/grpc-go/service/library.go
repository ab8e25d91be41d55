package service

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"maps"
	"math"
	"strings"

	statuspb "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"rpcparity/shared/contract"
	pb "rpcparity/shared/gen/conformancev1"
)

// Credentials takes nil for cleartext.
func Credentials(config *tls.Config) credentials.TransportCredentials {
	if config == nil {
		return insecure.NewCredentials()
	}
	return credentials.NewTLS(config)
}

// MaxSize converts a receive limit, in which 0 means none.
func MaxSize(limit uint32) int {
	if limit == 0 {
		return math.MaxInt32
	}
	return int(limit)
}

// ToMetadata decodes binary values, since grpc-go takes them as bytes.
func ToMetadata(headers []*pb.Header) (metadata.MD, error) {
	md := metadata.MD{}
	for _, header := range headers {
		for _, value := range header.Value {
			if isBinary(header.Name) {
				decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "="))
				if err != nil {
					return nil, fmt.Errorf("header %s: %w", header.Name, err)
				}
				value = string(decoded)
			}
			md.Append(header.Name, value)
		}
	}
	return md, nil
}

// FromMetadata is the reverse of ToMetadata.
func FromMetadata(md metadata.MD) []*pb.Header {
	encoded := md.Copy()
	for name, values := range encoded {
		if isBinary(name) {
			for i, value := range values {
				values[i] = base64.RawStdEncoding.EncodeToString([]byte(value))
			}
		}
	}
	return contract.Headers(maps.All(encoded))
}

func isBinary(name string) bool {
	return strings.HasSuffix(strings.ToLower(name), "-bin")
}

type library struct{}

func (library) Describe(ctx context.Context) *pb.ConformancePayload_RequestInfo {
	md, _ := metadata.FromIncomingContext(ctx)
	return &pb.ConformancePayload_RequestInfo{RequestHeaders: FromMetadata(md)}
}

func (library) SetMetadata(ctx context.Context, headers, trailers []*pb.Header) error {
	if err := set(ctx, grpc.SetHeader, headers); err != nil {
		return err
	}
	return set(ctx, grpc.SetTrailer, trailers)
}

func set(ctx context.Context, setter func(context.Context, metadata.MD) error, headers []*pb.Header) error {
	md, err := ToMetadata(headers)
	if err != nil {
		return err
	}
	return setter(ctx, md)
}

func (library) NewError(scripted *pb.Error) error {
	return status.ErrorProto(&statuspb.Status{
		Code: int32(scripted.Code), Message: scripted.GetMessage(), Details: scripted.Details,
	})
}

func (library) CodeOf(err error) pb.Code {
	return pb.Code(status.Code(err))
}
