// Package server runs a process as a server program.
package server

import (
	"crypto/tls"
	"fmt"
	"log"
	"net"

	"rpcparity/shared/contract"
	pb "rpcparity/shared/gen/conformancev1"
	"rpcparity/shared/gen/rpcparityv1"
	"rpcparity/shared/script"
	"rpcparity/shared/stdio"
)

// Setup is what a library needs to serve as the runner asked.
type Setup struct {
	Request  *pb.ServerCompatRequest
	Listener net.Listener
	// TLS is nil for cleartext.
	TLS     *tls.Config
	Journal script.JournalSink
}

// Run reads the runner's request, says where it listens, and serves until SIGTERM ends the process.
func Run(serve func(Setup) error) {
	setup, err := prepare()
	if err != nil {
		log.Fatal(err)
	}
	address := setup.Listener.Addr().(*net.TCPAddr)
	response := &pb.ServerCompatResponse{Host: address.IP.String(), Port: uint32(address.Port)}
	if setup.TLS != nil {
		response.PemCert = setup.Request.ServerCreds.Cert
	}
	stdio.Write(response)
	log.Fatal(serve(setup))
}

func prepare() (setup Setup, err error) {
	setup.Request = &pb.ServerCompatRequest{}
	if err := stdio.Read(setup.Request); err != nil {
		return setup, fmt.Errorf("reading the ServerCompatRequest from stdin: %w", err)
	}
	if setup.Request.KeepJournal {
		setup.Journal = func(journal *rpcparityv1.Journal) { stdio.Write(journal) }
	}
	if setup.Request.UseTls {
		if setup.TLS, err = tlsConfig(setup.Request); err != nil {
			return setup, err
		}
	}
	setup.Listener, err = net.Listen("tcp", "127.0.0.1:0")
	return setup, err
}

func tlsConfig(request *pb.ServerCompatRequest) (*tls.Config, error) {
	identity, err := tls.X509KeyPair(request.ServerCreds.GetCert(), request.ServerCreds.GetKey())
	if err != nil {
		return nil, fmt.Errorf("server_creds: %w", err)
	}
	config := &tls.Config{Certificates: []tls.Certificate{identity}}
	if len(request.ClientTlsCert) > 0 {
		config.ClientAuth = tls.RequireAndVerifyClientCert
		config.ClientCAs, err = contract.Trust(request.ClientTlsCert)
	}
	return config, err
}
