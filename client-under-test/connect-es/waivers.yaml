# Paths are in @connectrpc/connect/dist/esm, or after "connect-node" in @connectrpc/connect-node/dist/esm.

- reason: >-
    A stream that stops inside a message, or with no end-stream message, is reported as invalid_argument, a code that
    blames the caller. protocol/async-iterable.js, transformSplitEnvelope, and protocol-connect/transport.js.
  case:
    - Connect Unexpected Responses/**/no-end-stream
    - "*/server-stream/incomplete-message"
    - "*/server-stream/incomplete-message-prefix"
  accept: { error.code: invalid_argument }

- reason: >-
    A cancelled upload looks whole to the handler. On HTTP/2 the client cancels with Node's stream.close(), which ends
    the body before it resets the stream (connect-node node-universal-client.js, h2Request). In-process, it closes the
    iterable that the handler reads (protocol/run-call.js). On HTTP/1.1 the handler's read fails.
  case: [Cancelled Handlers/*/during-the-upload, Cancelled Handlers/*/deadline-during-the-upload]
  where: { transport: [in-process, connect-h2, grpc-h2, grpc-web-h2] }
  accept: { journal.inputEnd: clean, journal.cancelled: false }

- reason: >-
    In-process, a handler that is waiting at a yield when its call is cancelled or times out is never resumed or
    returned, so its finally blocks do not run. protocol/universal-handler-client.js drops the body's iterator.
  case:
    - Cancelled Handlers/**
    - Deadline Values/server-stream/covers-the-whole-call
    - Stream Lengths/server-stream/back-pressure
    - Timeouts/**
  where: { transport: in-process }
  accept: { journal.cleanedUp: false }

- reason: >-
    grpc-timeout is always written in milliseconds, so from 100,000,000 ms it has more than the eight digits that
    gRPC allows, and servers refuse or ignore it. protocol-grpc/request-header.js and protocol-grpc-web/request-header.js.
  case:
    - Deadline Values/unary/200000000-ms
    - Deadline Values/unary/2147483000-ms
    - Deadline Values/unary/4000000000-ms
  where: { transport: [grpc-h2, grpc-web-h1, grpc-web-h2] }
  accept:
    wire.timeout-syntax: { matches: '^grpc-timeout is "\d{9,10}m"$' }
    error.code: { anyOf: [invalid_argument, internal, out_of_range, unknown] }
    messages[0].requestInfo.timeout: null
    journal.timeout: null

- reason: >-
    The timeout goes to setTimeout as it is, and from 2^31 ms (25 days) that fires at once. protocol/signals.js,
    createDeadlineSignal.
  case: Deadline Values/unary/4000000000-ms
  accept: { error.code: deadline_exceeded, journal.cancelled: true }
