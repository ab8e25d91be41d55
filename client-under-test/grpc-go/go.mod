module rpcparity/grpc-go-client

go 1.27.0
