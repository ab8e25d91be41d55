module rpcparity/client

go 1.27.0
