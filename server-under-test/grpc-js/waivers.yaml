# Paths are in @grpc/grpc-js/src. grpc-js-web, which is this server behind a front, has the same waivers.

- reason: 'Every successful call ends with "grpc-message: OK". server.ts, handleUnary, and server-call.ts.'
  case: "**"
  where: { client: reference }
  accept: { wire.grpc-message-on-success: status 0 comes with the message "OK" }

- reason: >-
    Binary values are written with padding, where their length calls for it. metadata.ts, toHttp2Headers.
  case: "**"
  where: { client: reference }
  accept: { wire.binary-padding: { matches: "-bin is padded$" } }
  intermittent: true

- reason: >-
    A message that is cut short is dropped and the call succeeds: at the end of the stream nothing asks the decoder
    whether it holds part of one. server-interceptors.ts, handleEndEvent.
  case: ["*/client-stream/incomplete-message", "*/client-stream/incomplete-message-prefix"]
  accept: { error.code: ok }

- reason: >-
    A request's encoding is looked at only for a message that is flagged as compressed, and identity is then taken
    for a compression. server-interceptors.ts, decompressAndMaybePush.
  case: ["*/unexpected-compressed-message", "*/unexpected-compression"]
  accept: { error.code: { anyOf: [ok, internal] } }

- reason: >-
    Any HTTP method is served, and any content type that starts with application/grpc is read as protobuf.
    server.ts, _verifyContentType.
  case: ["*/unexpected-codec", "*/unexpected-verb"]
  accept: { error.code: ok }

- reason: >-
    A cancelled upload looks whole to the handler: Node ends the readable side of a stream that is reset, and that
    is taken for a half-close. server-interceptors.ts, handleEndEvent.
  case: [Cancelled Handlers/*/during-the-upload, Cancelled Handlers/*/deadline-during-the-upload]
  accept: { journal.inputEnd: clean, journal.cancelled: false }
  intermittent: true

- reason: >-
    The timeout is cut to a signed 32-bit number of milliseconds, so from 2^31 ms (25 days) it has passed already.
    server-interceptors.ts, handleTimeoutHeader.
  case: Deadline Values/unary/4000000000-ms
  accept: { error.code: deadline_exceeded, journal.cancelled: true }

- reason: >-
    The front of grpc-js-web is Node's HTTP/1.1 server, which answers 431 to more than 16 KiB of headers (maxHeaderSize)
    and closes the connection.
  case: Metadata Values/unary/20-kB-request-header
  where: { server: grpc-js-web, transport: grpc-web-h1 }
  accept: { error.code: { anyOf: [unknown, unavailable] } }
