module rpcparity/grpc-go-client

go 1.26.0
