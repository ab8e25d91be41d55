package client

import (
	"crypto/tls"
	"fmt"
	"net"
	"sync"
	"time"

	"rpcparity/shared/contract"
	pb "rpcparity/shared/gen/conformancev1"
)

// linger lets a cancellation reach the server as itself, and not as a lost connection.
const linger = 2 * time.Second

// pool keeps one connection per server and setting, apart from calls that could break it.
type pool struct {
	library  Library
	journals journals

	mu     sync.Mutex
	shared map[string]Connection
}

func (p *pool) take(request *pb.ClientCompatRequest) (connection Connection, release func(), err error) {
	if _, alone := contract.HeaderValue(request.RequestHeaders, contract.OwnConnectionHeader); alone {
		connection, err = p.open(request)
		return connection, func() { time.AfterFunc(linger, connection.Close) }, err
	}
	key := setting(request)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shared[key] == nil {
		if connection, err = p.open(request); err != nil {
			return nil, nil, err
		}
		p.shared[key] = connection
	}
	return p.shared[key], func() {}, nil
}

func setting(r *pb.ClientCompatRequest) string {
	return fmt.Sprintln(r.Host, r.Port, r.HttpVersion, r.Protocol, r.Codec, r.Compression, r.UseGetHttpMethod,
		r.MessageReceiveLimit, r.InProcess != nil, r.InProcess.GetServerReceiveLimit(),
		string(r.ServerTlsCert), string(r.ClientTlsCreds.GetCert()))
}

func (p *pool) open(request *pb.ClientCompatRequest) (Connection, error) {
	if request.Compression > pb.Compression_COMPRESSION_GZIP {
		return nil, fmt.Errorf("the library does not ship %s", request.Compression)
	}
	if request.InProcess != nil {
		return p.library.Host(request, p.journals.take)
	}
	config, err := tlsConfig(request)
	if err != nil {
		return nil, err
	}
	return p.library.Dial(request, net.JoinHostPort(request.Host, fmt.Sprint(request.Port)), config)
}

func tlsConfig(request *pb.ClientCompatRequest) (*tls.Config, error) {
	if len(request.ServerTlsCert) == 0 {
		return nil, nil
	}
	roots, err := contract.Trust(request.ServerTlsCert)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{RootCAs: roots}
	if creds := request.ClientTlsCreds; creds != nil {
		identity, err := tls.X509KeyPair(creds.Cert, creds.Key)
		if err != nil {
			return nil, fmt.Errorf("client_tls_creds: %w", err)
		}
		config.Certificates = []tls.Certificate{identity}
	}
	return config, nil
}
