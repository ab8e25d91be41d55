- reason: >-
    On HTTP/2 a handler is not held back by a client that has stopped reading, and may send everything before the cancel
    comes. connect-python awaits each send (connectrpc/_server_async.py, _stream_responses), so the cause is inferred to
    be in its ASGI server, pyvoy 1.3.0.
  case: Stream Lengths/server-stream/back-pressure
  accept: { journal.responsesSent: over 1024, journal.cancelled: false }
  intermittent: true

- reason: >-
    Headers wait for the first reply, since a handler may change them until then. connectrpc/_server_async.py,
    _stream_responses.
  case: Reply Delivery/server-stream/headers-first
  accept: { wire.headers-held-back: { matches: ^the headers came with a reply } }

- reason: >-
    A zstd frame that stops early reads as what had been decoded, since nothing checks that the reader reached the frame's
    end. connectrpc/compression/zstd.py, decompress.
  case: Server Compression Use/connect/unary/request-cut-short
  where: { compression: zstd }
  accept: { error.code: ok }
