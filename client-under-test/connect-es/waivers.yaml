# Paths are in @connectrpc/connect/dist/esm, or after "connect-node" in @connectrpc/connect-node/dist/esm.

- reason: >-
    A cancelled upload can look whole to the handler. On HTTP/2 the client cancels with Node's stream.close()
    (connect-node node-universal-client.js, h2Request). If that follows straight on a reply, Node holds the reset back
    until it has finished reading, and the end of the body goes out first. In-process, the client closes the iterable
    that the handler reads (protocol/run-call.js). On HTTP/1.1 the handler's read fails.
  case: [Cancelled Handlers/*/during-the-upload, Cancelled Handlers/*/deadline-during-the-upload]
  where: { transport: [in-process, connect-h2, grpc-h2, grpc-web-h2] }
  accept: { journal.inputEnd: clean, journal.cancelled: false }

- reason: >-
    In-process, a handler that is waiting at a yield when its call is cancelled or times out is never resumed or
    returned, so its finally blocks do not run. protocol/universal-handler-client.js pipes the body without
    propagateDownStreamError, so return() stops there.
  case:
    - Cancelled Handlers/**
    - Deadline Values/server-stream/covers-the-whole-call
    - Stream Lengths/server-stream/back-pressure
    - Timeouts/**
  where: { transport: in-process }
  accept: { journal.cleanedUp: false }

- reason: >-
    In-process, a cancelled call's replies are not read again, so a handler that is waiting at a yield never gets to
    the read of its input that would fail. protocol/run-call.js, runStreamingCall.
  case: Cancelled Handlers/full-duplex/during-the-upload
  where: { transport: in-process }
  accept: { journal.inputEnd: null }

- reason: >-
    grpc-timeout is always written in milliseconds, so from 100,000,000 ms it has more than the eight digits that
    gRPC allows, and servers refuse, ignore or misread it. protocol-grpc/request-header.js and
    protocol-grpc-web/request-header.js.
  case:
    - Deadline Values/unary/200000000-ms
    - Deadline Values/unary/2147483000-ms
    - Deadline Values/unary/4000000000-ms
  where: { transport: [grpc-h2, grpc-web-h1, grpc-web-h2] }
  accept:
    wire.timeout-syntax: { matches: '^grpc-timeout is "\d{9,10}m"$' }
    error.code: { anyOf: [invalid_argument, internal, out_of_range, unknown, deadline_exceeded] }
    messages[0].requestInfo.timeout: { anyOf: [null, shorter] }
    journal.timeout: null
    journal.cancelled: true

- reason: >-
    A stream that stops right after a length prefix looks complete: the decoder has taken the prefix out of the buffer
    that the check for leftovers looks at. protocol/envelope.js, byteLength.
  case: Response Framing/grpc/ends-after-the-prefix
  accept: { error.code: ok }

- reason: >-
    Only the bits that it knows are read from a message's first byte. protocol/envelope.js, envelopeDecompress.
  case: Response Framing/*/unknown-flag
  accept: { error.code: ok }

- reason: >-
    A reply that cannot be decompressed is reported as invalid_argument, a code that blames the caller.
    connect-node compression.js, wrapZLibErrors.
  case: [Compressed Responses/*/not-gzip, Compressed Responses/*/wrong-checksum]
  where: { transport: [grpc-h2, grpc-web-h1, grpc-web-h2] }
  accept: { error.code: invalid_argument }

- reason: >-
    Node emits "error" for a reset stream before "close", and only the listener for "close" looks at the code of the
    reset. connect-node node-universal-client.js, h2Request.
  case:
    - Broken Responses/grpc/*/enhance-your-calm
    - Broken Responses/grpc/reset/inadequate-security
    - Broken Responses/grpc/reset/refused-stream
  accept: { error.code: internal }

- reason: >-
    Node closes the streams of a lost connection with the code CANCEL, which is taken for a reset by the server.
    connect-node node-universal-client.js, h2Request.
  case: [Broken Responses/grpc/lost-connection, Broken Responses/grpc/goaway-and-close]
  accept: { error.code: canceled }

- reason: >-
    Where grpc-status-details-bin is present, grpc-status is not read. Details whose code is 0 then turn a failed call
    into a success. protocol-grpc/trailer-status.js, findTrailerError.
  case: Error Encodings/grpc/details-say-ok
  accept: { error.code: ok }

- reason: >-
    Details that cannot be decoded give data_loss in place of the server's status. http-headers.js, decodeBinaryHeader.
  case: Error Encodings/grpc/details-are-no-status
  accept: { error.code: data_loss }

- reason: >-
    Once the headers of a stream hold a grpc-status, its trailers are not looked at. protocol-grpc/transport.js, stream.
  case: Status In Headers/grpc/server-stream/success-and-then-an-error
  accept: { error.code: ok }

- reason: >-
    A unary call that ends with OK and no reply gives unimplemented only if the status is in the trailers.
    protocol-grpc/transport.js, unary.
  case: Status In Headers/grpc/unary/success-with-no-reply
  accept: { error.code: unknown }

- reason: A unary call takes its reply from either side of the trailers. protocol-grpc-web/transport.js, unary.
  case: Response Framing/grpc-web/unary/message-after-the-end
  accept: { error.code: ok }

- reason: >-
    A stream that succeeds trailers-only gives that block as its headers, and has no trailers. protocol-grpc/transport.js,
    stream.
  case: Status In Headers/grpc/server-stream/success-with-a-trailer
  accept: { trailers.x-cargo: null, headers.x-cargo: salt }

- reason: >-
    A JSON reply that cannot be parsed is reported as invalid_argument, a code that blames the caller. A binary one gives
    internal. protocol/serialization.js, createJsonSerialization, which servers use too.
  case: JSON Replies/*/undecodable
  accept: { error.code: invalid_argument }
