module rpcparity/client

go 1.26.0
