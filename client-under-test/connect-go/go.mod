module rpcparity/connect-go-client

go 1.27.0
