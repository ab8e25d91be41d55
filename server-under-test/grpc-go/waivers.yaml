# Paths are in the module google.golang.org/grpc.

- reason: >-
    No request, or a second one, to a method that takes one gives internal, by the maintainers' choice, where gRPC's
    table of codes has unimplemented. stream.go, serverStream.RecvMsg.
  case: [gRPC Unexpected Requests/*/no-request, gRPC Unexpected Requests/*/multiple-requests]
  accept: { error.code: internal }

- reason: >-
    Binary values that were joined with commas are not split, so they fail to decode and the call is refused.
    internal/transport/http_util.go, decodeMetadataHeader.
  case: Request Metadata Forms/binary/joined
  accept: { error.code: internal }
