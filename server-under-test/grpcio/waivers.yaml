# Paths are in the grpcio source distribution. "chttp2" is src/core/ext/transport/chttp2/transport, and "aio" is
# src/python/grpcio/grpc/_cython/_cygrpc/aio.

- reason: >-
    A call with no request, to a method that takes one, is never answered. aio/server.pyx.pxi, _handle_unary_unary_rpc and
    _handle_unary_stream_rpc, take the missing message for a cancel and return with no status.
  case: gRPC Unexpected Requests/*/no-request
  accept: { outcome: never ended }

- reason: >-
    A second request to a method that takes one is ignored, and the call succeeds. aio/server.pyx.pxi reads one message and
    never looks for another.
  case: gRPC Unexpected Requests/*/multiple-requests
  accept: { error.code: ok }

- reason: >-
    A message that is cut short is dropped and the call succeeds. chttp2/chttp2_transport.cc,
    grpc_chttp2_maybe_complete_recv_message.
  case: ["*/client-stream/incomplete-message", "*/client-stream/incomplete-message-prefix"]
  accept: { error.code: ok }

- reason: >-
    An unknown grpc-encoding is refused as a header that cannot be parsed, which gives internal. chttp2/hpack_parser.cc.
  case: gRPC Unexpected Requests/unexpected-compression
  accept: { error.code: internal }

- reason: >-
    The content type is never checked, so any is served as protobuf. src/core/call/metadata_batch.cc,
    ContentTypeMetadata::ParseMemento, and src/core/ext/filters/http/server/http_server_filter.cc.
  case: [gRPC Unexpected Requests/unexpected-codec, Unexpected Requests/unexpected-content-type]
  accept: { error.code: { anyOf: [ok, internal] } }

- reason: >-
    A cancelled upload can look whole to the handler. aio/callback_common.pyx.pxi, _receive_message, turns a failed read
    into the end of the stream, which races with the cancellation of the handler's task.
  case: [Cancelled Handlers/*/during-the-upload, Cancelled Handlers/*/deadline-during-the-upload]
  accept: { journal.inputEnd: clean, journal.cancelled: false }
  intermittent: true
