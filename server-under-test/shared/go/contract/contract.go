// Package contract holds what client and server programs both need to speak the runner's messages.
package contract

import (
	"context"
	"crypto/x509"
	"errors"
	"iter"
	"slices"
	"strings"
	"time"

	pb "rpcparity/shared/gen/conformancev1"
)

// Request headers that mean something to a program.
const (
	AttemptHeader       = "x-test-case-name"
	RepeatHeader        = "x-parity-repeat"
	OwnConnectionHeader = "x-parity-own-connection"
)

// Headers lists a library's metadata by name, as Go's maps have no order of their own.
func Headers(all iter.Seq2[string, []string]) []*pb.Header {
	var headers []*pb.Header
	for name, values := range all {
		header := &pb.Header{Name: name}
		for _, value := range values {
			header.Value = append(header.Value, Text(value))
		}
		headers = append(headers, header)
	}
	slices.SortFunc(headers, func(a, b *pb.Header) int { return strings.Compare(a.Name, b.Name) })
	return headers
}

// HeaderValue finds the first value under a name, in any letter case.
func HeaderValue(headers []*pb.Header, name string) (string, bool) {
	for _, header := range headers {
		if strings.EqualFold(header.Name, name) && len(header.Value) > 0 {
			return header.Value[0], true
		}
	}
	return "", false
}

// Text fits bytes from the wire into a protobuf string, which has to be UTF-8.
func Text(raw string) string {
	return strings.ToValidUTF8(raw, "\uFFFD")
}

// Milliseconds converts the contract's unit of time.
func Milliseconds(count uint32) time.Duration {
	return time.Duration(count) * time.Millisecond
}

// Pause waits, unless the call ends first. A pause of no length never fails.
func Pause(ctx context.Context, milliseconds uint32) error {
	if milliseconds == 0 {
		return nil
	}
	select {
	case <-time.After(Milliseconds(milliseconds)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Trust makes a pool of the certificates in pem.
func Trust(pem []byte) (*x509.CertPool, error) {
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(pem) {
		return nil, errors.New("the certificate to trust is not valid PEM")
	}
	return pool, nil
}
