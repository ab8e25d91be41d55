# Paths are in the module google.golang.org/grpc.

- reason: >-
    No request, or a second one, to a method that takes one gives internal, by the maintainers' choice, where gRPC's
    table of codes has unimplemented. stream.go, serverStream.RecvMsg.
  case: [gRPC Unexpected Requests/*/no-request, gRPC Unexpected Requests/*/multiple-requests]
  accept: { error.code: internal }
