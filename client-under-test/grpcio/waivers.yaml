# Paths are in the grpcio source distribution. "chttp2" is src/core/ext/transport/chttp2/transport.

- reason: >-
    A second reply to a call that expects one makes it hang: only one is read, and the status is held back while a
    message is unread. chttp2/chttp2_transport.cc, grpc_chttp2_maybe_complete_recv_trailing_metadata.
  case: gRPC Unexpected Responses/*/multiple-responses
  accept: { outcome: never ended }

- reason: >-
    OK with no reply is a success whose result is None. grpc/_channel.py returns state.response unchecked.
  case: [gRPC Unexpected Responses/*/ok-but-no-response, Status In Headers/grpc/*/success-with-no-reply]
  accept: { error.code: ok }

- reason: >-
    A message that is cut short is dropped and the call succeeds.
    chttp2/chttp2_transport.cc, grpc_chttp2_maybe_complete_recv_message.
  case:
    - gRPC Unexpected Responses/server-stream/incomplete-message
    - gRPC Unexpected Responses/server-stream/incomplete-message-prefix
    - Response Framing/grpc/ends-after-the-prefix
    - Response Framing/grpc/shorter-than-declared
  accept: { error.code: ok }

- reason: >-
    A message with an unknown flag is dropped and the call succeeds: the deframer's error never becomes the status.
    chttp2/chttp2_transport.cc, grpc_chttp2_maybe_complete_recv_message.
  case: Response Framing/grpc/unknown-flag
  accept: { error.code: ok, messages.length: 0 }

- reason: >-
    A client stream started with future() ignores its compression argument. grpc/_channel.py,
    _StreamUnaryMultiCallable.future, builds its operations from metadata and not from augmented_metadata.
  case: ["**/client-stream/**", Error Contents/details/after-an-upload]
  where: { compression: [gzip, deflate], server: reference }
  accept: { wire.request-compression: { matches: '^the compression is "identity", not' } }

- reason: >-
    When a stream ends with no status, replies that have arrived and have not been read are dropped. chttp2/frame_data.cc
    closes the stream with an error, which makes chttp2_transport.cc discard them.
  case: gRPC Unexpected Responses/**/no-terminal-status
  accept: { messages.length: 0 }
  intermittent: true

- reason: >-
    A difference that gRPC allows: a block of metadata may take 16 KiB at most by default, and replies that have not been
    read are lost with the stream. chttp2/hpack_parser.cc.
  case: Error Contents/text/66000-characters
  accept: { error.code: resource_exhausted, messages.length: { anyOf: [0, 1] } }
  elsewhere: { error.code: failed_precondition }

- reason: >-
    Binary values that were joined with commas are not split, so they fail to decode and the call fails.
    chttp2/hpack_parser.cc, Unbase64.
  case: Response Metadata Forms/grpc/binary/joined
  accept: { error.code: internal }

- reason: >-
    The code for an HTTP error can be lost if the response has a body: its end closes the stream as unknown
    (chttp2/frame_data.cc), which is inferred to race with src/core/ext/filters/http/client/http_client_filter.cc, where
    the status is read.
  case: Proxy Responses/**
  accept: { error.code: unknown }
  intermittent: true
