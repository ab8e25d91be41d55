# Paths are in @connectrpc/connect/dist/esm.

- reason: >-
    A stream that stops inside a message is reported as invalid_argument, a code that blames the caller.
    protocol/envelope.js, createEnvelopeReadableStream.
  case: ["*/server-stream/incomplete-message", "*/server-stream/incomplete-message-prefix"]
  accept: { error.code: invalid_argument }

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
    The timeout goes to setTimeout as it is, and from 2^31 ms (25 days) that fires at once. protocol/signals.js,
    createDeadlineSignal.
  case: Deadline Values/unary/4000000000-ms
  accept: { error.code: deadline_exceeded, journal.cancelled: true }
