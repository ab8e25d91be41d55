# Paths are in @connectrpc/connect/dist/esm, or after "connect-node" in @connectrpc/connect-node/dist/esm.

- reason: >-
    gRPC puts the message in HTTP/2 trailers, and Node refuses to send a block of over 64 KiB (maxSendHeaderBlockLength).
    It resets the stream and closes the connection, and a client may meet either first. The handler's status is lost:
    protocol-grpc/trailer-status.js does not shorten the text.
  case: Error Contents/text/66000-characters
  where: { transport: grpc-h2 }
  accept: { error.code: { anyOf: [internal, unavailable] } }
  elsewhere: { error.code: failed_precondition }

- reason: >-
    Node's HTTP/1.1 server answers 431 to more than 16 KiB of headers (maxHeaderSize), where its HTTP/2 server takes
    64 KiB. It closes the connection as it does, so a client that is still writing may see that first.
  case: Metadata Values/unary/20-kB-request-header
  where: { transport: [connect-h1, grpc-web-h1] }
  accept: { error.code: { anyOf: [unknown, internal, unavailable, aborted] } }
  elsewhere: { error.code: ok }

- reason: >-
    A handler that is waiting for a full stream to drain when the client cancels is never resumed, so its finally
    blocks do not run. connect-node node-universal-handler.js, write, waits for "drain" or "error" and not for "close",
    and Node's HTTP/2 settles the write that a cancel cuts off with neither.
  case: Stream Lengths/server-stream/back-pressure
  where: { transport: [connect-h2, grpc-h2, grpc-web-h2] }
  accept: { journal.cleanedUp: false }
  elsewhere: { journal.cleanedUp: true }

- reason: >-
    A deadline only aborts the handler's signal. A handler that does not watch it runs on, and its late reply is sent.
    implementation.js, createHandlerContext.
  case: Server Deadlines/*/enforced/*
  accept: { error.code: ok }

- reason: >-
    Headers wait for the first reply, since a handler may change them until then. connect-node
    node-universal-handler.js, universalResponseToNodeResponse.
  case: Reply Delivery/server-stream/headers-first
  accept: { wire.headers-held-back: the headers came with a reply that was due 300 ms after them }

- reason: >-
    An upload that stops right after a length prefix looks complete: the decoder has taken the prefix out of the buffer
    that the check for leftovers looks at. protocol/envelope.js, byteLength.
  case: Request Framing/*/ends-after-the-prefix
  accept: { error.code: ok }

- reason: Only the bits that it knows are read from a message's first byte. protocol/envelope.js, envelopeDecompress.
  case: Request Framing/*/unknown-flag
  accept: { error.code: ok }

- reason: >-
    A query with no message is read as one with an empty message. protocol-connect/handler-factory.js,
    readUnaryMessageFromQuery.
  case: GET Queries/no-message
  accept: { error.code: ok }
