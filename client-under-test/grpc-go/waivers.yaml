# Paths are in the module google.golang.org/grpc.

- reason: >-
    No reply, or a second one, to a call that expects one gives internal, by the maintainers' choice, where gRPC's
    table of codes has unimplemented. stream.go, the "cardinality violation" errors of the client stream.
  case: [gRPC Unexpected Responses/*/ok-but-no-response, gRPC Unexpected Responses/*/multiple-responses]
  accept: { error.code: internal }
