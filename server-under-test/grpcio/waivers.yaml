# Paths are in the grpcio source distribution. "chttp2" is src/core/ext/transport/chttp2/transport, and "aio" is
# src/python/grpcio/grpc/_cython/_cygrpc/aio.

- reason: >-
    A call with no request, to a method that takes one, is never answered. aio/server.pyx.pxi, _handle_unary_unary_rpc and
    _handle_unary_stream_rpc, take the missing message for a cancel and return with no status.
  case: gRPC Unexpected Requests/*/no-request
  accept: { outcome: never ended }

- reason: >-
    Whatever follows the request to a method that takes one is ignored, and the call succeeds. aio/server.pyx.pxi reads one
    message and never looks for another.
  case: [gRPC Unexpected Requests/*/multiple-requests, Request Framing/unary-grpc/longer-than-declared]
  accept: { error.code: ok }

- reason: >-
    A message that is cut short, or starts with an unknown flag, is dropped and the call succeeds.
    chttp2/chttp2_transport.cc, grpc_chttp2_maybe_complete_recv_message.
  case:
    - gRPC Unexpected Requests/client-stream/incomplete-message
    - gRPC Unexpected Requests/client-stream/incomplete-message-prefix
    - Request Framing/grpc/ends-after-the-prefix
    - Request Framing/grpc/longer-than-declared
    - Request Framing/grpc/unknown-flag
  accept: { error.code: ok }

- reason: >-
    An unknown grpc-encoding is refused as a header that cannot be parsed, which gives internal. chttp2/hpack_parser.cc.
  case: [gRPC Unexpected Requests/unexpected-compression, Compressed Requests/grpc/unknown-encoding]
  accept: { error.code: internal }

- reason: >-
    The content type is never checked, so any is served as protobuf. src/core/call/metadata_batch.cc,
    ContentTypeMetadata::ParseMemento, and src/core/ext/filters/http/server/http_server_filter.cc.
  case: [gRPC Unexpected Requests/unexpected-codec, Unexpected Requests/unexpected-content-type]
  accept: { error.code: { anyOf: [ok, internal] } }

- reason: >-
    A cancelled upload can look whole to the handler. aio/callback_common.pyx.pxi, _receive_message, turns a failed read
    into the end of the stream, which races with the cancellation of the handler's task.
  case:
    - Broken Uploads/client-stream/*
    - Cancelled Handlers/*/during-the-upload
    - Cancelled Handlers/*/deadline-during-the-upload
  accept: { journal.inputEnd: clean, journal.cancelled: false }
  intermittent: true

- reason: >-
    Binary values that were joined with commas are not split, so they fail to decode and the call is refused.
    chttp2/hpack_parser.cc, Unbase64.
  case: Request Metadata Forms/binary/joined
  accept: { error.code: internal }

- reason: >-
    A request of a stream that cannot be parsed gives unknown: the parser's exception comes out of the handler's read, and
    is reported as the handler's own. aio/server.pyx.pxi, _ServicerContext.read and _handle_exceptions.
  case: Request Framing/grpc/undecodable
  accept: { error.code: unknown }

- reason: >-
    grpc-timeout may have nine digits, one more than the grammar allows. src/core/lib/transport/timeout_encoding.cc,
    ParseTimeout.
  case: Server Deadlines/grpc/malformed/nine-digits
  accept: { error.code: ok }

- reason: >-
    A difference that gRPC allows: replies are compressed only if the application asks, with the compression option.
  case: Server Compression Use/*
  accept: { wire.message-not-compressed: a reply is not compressed }
