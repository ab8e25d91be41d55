module rpcparity/connect-go-server

go 1.26.0
