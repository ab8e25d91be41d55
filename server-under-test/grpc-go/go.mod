module rpcparity/grpc-go-server

go 1.26.0
