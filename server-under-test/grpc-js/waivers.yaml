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
  case:
    - "*/client-stream/incomplete-message"
    - "*/client-stream/incomplete-message-prefix"
    - Request Framing/*/ends-after-the-prefix
    - Request Framing/*/longer-than-declared
  accept: { error.code: ok }

- reason: >-
    A request's encoding is looked at only for a message whose first byte is 1, and identity is then taken for a
    compression. server-interceptors.ts, decompressAndMaybePush.
  case: ["*/unexpected-compressed-message", "*/unexpected-compression", Request Framing/*/unknown-flag]
  accept: { error.code: { anyOf: [ok, internal] } }

- reason: >-
    Any HTTP method is served, and any content type that starts with application/grpc is read as protobuf.
    server.ts, _verifyContentType.
  case: ["*/unexpected-codec", "*/unexpected-verb"]
  accept: { error.code: ok }

- reason: >-
    A cancelled upload looks whole to the handler: Node ends the readable side of a stream that is reset, and that
    is taken for a half-close. server-interceptors.ts, handleEndEvent.
  case:
    - Broken Uploads/client-stream/*
    - Cancelled Handlers/*/during-the-upload
    - Cancelled Handlers/*/deadline-during-the-upload
  accept: { journal.inputEnd: clean, journal.cancelled: false }
  intermittent: true

- reason: >-
    The timeout is cut to a signed 32-bit number of milliseconds, so one of over 25 days may have passed already.
    server-interceptors.ts, handleTimeoutHeader.
  case: [Deadline Values/unary/4000000000-ms, Server Deadlines/grpc/longest/99999999M]
  accept: { error.code: deadline_exceeded, journal.cancelled: true }

- reason: >-
    The front of grpc-js-web is Node's HTTP/1.1 server, which answers 431 to more than 16 KiB of headers (maxHeaderSize)
    and closes the connection.
  case: Metadata Values/unary/20-kB-request-header
  where: { server: grpc-js-web, transport: grpc-web-h1 }
  accept: { error.code: { anyOf: [unknown, unavailable] } }

- reason: >-
    The pattern for grpc-timeout is not anchored, so any value that holds digits and a unit is taken for those.
    server-interceptors.ts, DEADLINE_REGEX.
  case:
    - Server Deadlines/grpc/malformed/fraction
    - Server Deadlines/grpc/malformed/negative
    - Server Deadlines/grpc/malformed/nine-digits
    - Server Deadlines/grpc/malformed/two-units
  accept: { error.code: ok }

- reason: The server cannot compress replies. server-interceptors.ts, serializeMessage.
  case: Server Compression Use/*
  accept: { wire.message-not-compressed: a reply is not compressed }
