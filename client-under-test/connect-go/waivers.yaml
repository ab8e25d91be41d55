# Paths are in the module connectrpc.com/connect/v2.

- reason: >-
    While the request stream is open, a blocked Receive does not watch its context, so a deadline is noticed only when
    the server next sends. connecthttp/duplex_http_call.go, Read, checks the context only before it reads the body.
  case: Timeouts/bidi-stream/full-duplex
  where: { server: reference }
  accept: { journal.inputEnd: failed }
  elsewhere: { journal.inputEnd: null }

- reason: >-
    A reply that cannot be decompressed or parsed is reported as invalid_argument, a code that blames the caller.
    connecthttp/compression.go, Decompress, and connecthttp/envelope.go, Unmarshal, which servers use too.
  case:
    - Compressed Responses/*/not-gzip
    - Compressed Responses/*/wrong-checksum
    - Compressed Responses/*/no-checksum
    - Response Framing/*/undecodable
    - JSON Replies/*/undecodable
  where: { transport: [grpc-h2, grpc-web-h1, grpc-web-h2] }
  accept: { error.code: invalid_argument }

- reason: >-
    Go's json.Unmarshal takes null for "leave the value as it is", so such an end frame reads as a success.
    connecthttp/protocol_connect.go.
  case: Response Framing/connect/end-null
  accept: { error.code: ok }
