module rpcparity/connect-go-server

go 1.27.0
