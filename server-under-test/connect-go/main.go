// The server program for connect-go.
package main

import (
	"net/http"

	"connectrpc.com/connect/v2/connecthttp"

	"rpcparity/connect-go-server/service"
	"rpcparity/shared/server"
)

func main() {
	server.Run(serve)
}

func serve(setup server.Setup) error {
	mux := http.NewServeMux()
	limit := connecthttp.WithReadMaxBytes(int(setup.Request.MessageReceiveLimit))
	connecthttp.Mount(mux, service.NewServer(setup.Journal), limit)
	httpServer := &http.Server{Handler: mux, TLSConfig: setup.TLS, Protocols: service.Protocols(setup.Request.HttpVersion)}
	if setup.TLS != nil {
		return httpServer.ServeTLS(setup.Listener, "", "")
	}
	return httpServer.Serve(setup.Listener)
}
