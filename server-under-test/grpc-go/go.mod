module rpcparity/grpc-go-server

go 1.27.0
