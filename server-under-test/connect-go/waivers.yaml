# Paths are in the module connectrpc.com/connect/v2.

- reason: >-
    Spaces in grpc-message are not escaped, so HTTP/1.1 strips those at its ends when the status goes out as headers.
    connecthttp/protocol_grpc.go, grpcShouldEscape.
  case: Error Contents/text/outer-spaces
  where: { client: reference, transport: grpc-web-h1 }
  accept:
    error.message: adrift
    wire.grpc-details-message: { matches: 'not "adrift"$' }

- reason: >-
    A difference that gRPC leaves open: a timeout too long for a time.Duration (292 years) is dropped, where other
    servers keep or clamp it. connecthttp/protocol_grpc.go, grpcParseTimeout.
  case: Server Deadlines/grpc/longest/99999999H
  accept: { journal.timeout: null }
  elsewhere: { journal.timeout: set }
