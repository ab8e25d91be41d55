# Classes are in io.grpc.internal, unless another package is named.

- reason: >-
    A message that passes the limit only once it is decompressed gives unknown. MessageDeframer throws while the message
    is parsed, and ServerImpl, internalClose, turns whatever is thrown there into unknown.
  case: Server Message Size/**
  where: { compression: gzip }
  accept: { error.code: unknown }

- reason: >-
    No request to a method that takes one gives internal, where gRPC's table of codes has unimplemented.
    io.grpc.stub.ServerCalls, UnaryServerCallListener.onHalfClose.
  case: gRPC Unexpected Requests/*/no-request
  accept: { error.code: internal }

- reason: >-
    A second request to a method that takes one resets the stream with CANCEL, and no status is sent. ServerCallImpl,
    messagesAvailableInternal, cancels the stream in place of closing it.
  case: gRPC Unexpected Requests/*/multiple-requests
  accept: { error.code: canceled }

- reason: Any suffix of application/grpc+ is served, and read as protobuf. GrpcUtil, isGrpcContentType.
  case: gRPC Unexpected Requests/unexpected-codec
  accept: { error.code: ok }

- reason: >-
    A difference that gRPC allows: a block of metadata may take 8 KiB by default, and one far past that ends the
    connection. GrpcUtil, DEFAULT_MAX_HEADER_LIST_SIZE.
  case: Metadata Values/unary/20-kB-request-header
  accept: { error.code: { anyOf: [internal, unavailable] } }
  elsewhere: { error.code: ok }
