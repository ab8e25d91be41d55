# Paths are in the module google.golang.org/grpc.

- reason: >-
    No reply, or a second one, to a call that expects one gives internal, by the maintainers' choice, where gRPC's
    table of codes has unimplemented. stream.go, the "cardinality violation" errors of the client stream.
  case: [gRPC Unexpected Responses/*/ok-but-no-response, gRPC Unexpected Responses/*/multiple-responses]
  accept: { error.code: internal }

- reason: >-
    Binary values that were joined with commas are not split, so they fail to decode and the call fails.
    internal/transport/http_util.go, decodeMetadataHeader.
  case: Response Metadata Forms/grpc/binary/joined
  accept: { error.code: internal }

- reason: >-
    RST_STREAM with FLOW_CONTROL_ERROR gives resource_exhausted, where gRPC's table has internal.
    internal/transport/http_util.go, http2ErrConvTab.
  case: Broken Responses/grpc/reset/flow-control-error
  accept: { error.code: resource_exhausted }
