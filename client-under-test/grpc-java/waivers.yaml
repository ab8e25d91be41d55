# Classes are in io.grpc.internal, unless another package is named.

- reason: >-
    A client stream that ends with OK and no reply succeeds. io.grpc.stub.ClientCalls, whose
    StreamObserverToCallListenerAdapter calls onCompleted without asking whether a reply came.
  case:
    - gRPC Unexpected Responses/client-stream/ok-but-no-response
    - Status In Headers/grpc/client-stream/success-with-no-reply
  accept: { error.code: ok }

- reason: >-
    A unary call that ends with OK and no reply gives internal, where gRPC's table of codes has unimplemented.
    io.grpc.stub.ClientCalls, UnaryStreamToFuture.
  case: gRPC Unexpected Responses/unary/ok-but-no-response
  accept: { error.code: internal }

- reason: >-
    Whatever is thrown while a reply is decompressed, parsed or handed over becomes canceled, "Failed to read message",
    though nobody cancelled. ClientCallImpl, messagesAvailable.
  case:
    - gRPC Unexpected Responses/*/multiple-responses
    - gRPC Unexpected Responses/unexpected-codec
    - Compressed Responses/grpc/not-gzip
    - Compressed Responses/grpc/wrong-checksum
    - Compressed Responses/grpc/no-checksum
    - Response Framing/grpc/undecodable
    - Reply Size Limit/*/far-over
    - Reply Size Limit/server-stream/server-is-told
  accept: { error.code: canceled }

- reason: >-
    A difference of API: the asynchronous stub hands over the reply to a client stream before the status is known, so a
    call that then fails has given one. io.grpc.stub.ClientCalls, StreamObserverToCallListenerAdapter.
  case:
    - gRPC Unexpected Responses/client-stream/multiple-responses
    - gRPC Unexpected Responses/client-stream/no-terminal-status
  accept: { messages.length: 1 }

- reason: HTTP 431 gives internal, where gRPC's mapping has unknown. GrpcUtil, httpStatusToGrpcCode.
  case: HTTP to RPC Code Mapping/request-header-fields-too-large
  accept: { error.code: internal }

- reason: >-
    A difference that gRPC allows: a block of metadata may take 8 KiB by default, and one far past that ends the
    connection. GrpcUtil, DEFAULT_MAX_HEADER_LIST_SIZE.
  case: Error Contents/text/66000-characters
  accept: { error.code: internal }
  elsewhere: { error.code: failed_precondition }

- reason: >-
    A stream that stops right after a length prefix looks complete: only bytes past the prefix count as part of a
    message. MessageDeframer, close.
  case: Response Framing/grpc/ends-after-the-prefix
  accept: { error.code: ok }

- reason: >-
    RST_STREAM with NO_ERROR gives unavailable, as GOAWAY does, where gRPC's table has internal. GrpcUtil, Http2Error.
  case: Broken Responses/grpc/reset/no-error
  accept: { error.code: unavailable }
