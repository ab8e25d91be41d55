# Paths are in @connectrpc/connect/dist/esm, or after "connect-web" in @connectrpc/connect-web/dist/esm.

- reason: >-
    grpc-timeout is always written in milliseconds, so from 100,000,000 ms it has more than the eight digits that
    gRPC allows. protocol-grpc-web/request-header.js.
  case:
    - Deadline Values/unary/200000000-ms
    - Deadline Values/unary/2147483000-ms
    - Deadline Values/unary/4000000000-ms
  where: { transport: [grpc-web-h1, grpc-web-h2] }
  accept:
    wire.timeout-syntax: { matches: '^grpc-timeout is "\d{9,10}m"$' }
    messages[0].requestInfo.timeout: null
    journal.timeout: null

- reason: >-
    If the body of a unary error is not JSON, the parser's exception takes the place of the code that the HTTP status
    gives. connect-web connect-transport.js, unary.
  case: Error Encodings/connect/cut-short
  accept: { error.code: unknown }

- reason: >-
    A stream that stops right after a length prefix is not seen to be cut (protocol/envelope.js, byteLength), and the
    missing trailer is thrown as plain text, which gives unknown. connect-web grpc-web-transport.js, parseResponseBody.
  case: Response Framing/grpc-web/ends-after-the-prefix
  accept: { error.code: unknown }

- reason: >-
    A frame after the end-stream message is read like any other. connect-web connect-transport.js,
    parseResponseBody.
  case: [Response Framing/connect/message-after-the-end, Response Framing/connect/end-after-the-end]
  accept: { error.code: ok }

- reason: >-
    Only the bits that it knows are read from a message's first byte. connect-web grpc-web-transport.js,
    parseResponseBody.
  case: Response Framing/grpc-web/unknown-flag
  accept: { error.code: ok }

- reason: >-
    A unary call takes its reply from either side of the trailers. connect-web grpc-web-transport.js, unary.
  case: Response Framing/grpc-web/unary/message-after-the-end
  accept: { error.code: ok }

- reason: >-
    A stream that succeeds trailers-only gives that block as its headers, and has no trailers. connect-web
    grpc-web-transport.js, parseResponseBody.
  case: Status In Headers/grpc-web/server-stream/success-with-a-trailer
  accept: { trailers.x-cargo: null, headers.x-cargo: salt }

- reason: >-
    A JSON reply that cannot be parsed is reported as invalid_argument, a code that blames the caller. A binary one gives
    internal. protocol/serialization.js, createJsonSerialization, which servers use too.
  case: JSON Replies/*/undecodable
  accept: { error.code: invalid_argument }
