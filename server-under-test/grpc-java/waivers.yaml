# Classes are in io.grpc.internal, unless another package is named.

- reason: >-
    A request that cannot be decompressed or parsed, or that passes the limit once it is decompressed, gives unknown.
    These are found while the message is handed over, and ServerImpl, internalClose, turns whatever is thrown there into
    unknown.
  case:
    - Server Message Size/**
    - Request Size Limit/*/one-byte-over
    - Compressed Requests/grpc/not-gzip
    - Compressed Requests/grpc/wrong-checksum
    - Compressed Requests/grpc/no-checksum
    - Request Framing/grpc/undecodable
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

- reason: >-
    An upload that stops right after a length prefix looks complete: only bytes past the prefix count as part of a
    message. MessageDeframer, close.
  case: Request Framing/grpc/ends-after-the-prefix
  accept: { error.code: ok }

- reason: >-
    A difference that gRPC allows: replies are compressed only if the application asks, with ServerCall.setCompression.
  case: Server Compression Use/*
  accept: { wire.message-not-compressed: a reply is not compressed }
