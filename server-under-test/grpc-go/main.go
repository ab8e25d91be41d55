// The server program for grpc-go.
package main

import (
	"google.golang.org/grpc"

	"rpcparity/grpc-go-server/service"
	"rpcparity/shared/server"
)

func main() {
	server.Run(serve)
}

func serve(setup server.Setup) error {
	security := grpc.Creds(service.Credentials(setup.TLS))
	return service.NewServer(setup.Journal, setup.Request.MessageReceiveLimit, security).Serve(setup.Listener)
}
