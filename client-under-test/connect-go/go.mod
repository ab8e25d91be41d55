module rpcparity/connect-go-client

go 1.26.0
