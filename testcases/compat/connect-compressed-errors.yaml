name: Connect Compressed Error and End-Stream
mode: client
subject: Compression
relevantProtocols: [connect]
relevantCodecs: [proto]
relevantCompressions: [gzip]
axes: [none]

define:
  - &expected
    error:
      code: out_of_range
      message: aground
      details: [{ "@type": google.protobuf.FileDescriptorProto, name: dock.proto }]

testCases:
  - name: error/compressed
    rule: "Connect protocol, Unary-Response: an error body may be compressed like any other"
    streamType: unary
    requestMessages:
      - responseDefinition:
          rawResponse:
            statusCode: 422
            headers: { content-type: application/json, content-encoding: gzip }
            unary:
              compression: gzip
              text: |
                {"code": "out_of_range", "message": "aground", "details": [
                  {"type": "google.protobuf.FileDescriptorProto", "value": "Cgpkb2NrLnByb3Rv",
                   "debug": {"name": "dock.proto"}}]}
    expectedResponse: *expected

  - name: end-stream/compressed
    # Not a must, because the error also has a key that the protocol does not define.
    level: should
    rule: "Connect protocol, Envelope-Flags: the compressed flag holds for the end-stream message too"
    streamType: server_stream
    requestMessages:
      - responseDefinition:
          rawResponse:
            headers: { content-type: application/connect+proto, connect-content-encoding: gzip }
            stream:
              items:
                - flags: 3
                  payload:
                    compression: gzip
                    text: |
                      {"error": {"code": "out_of_range", "message": "aground", "depth": "shallow", "details": [
                        {"type": "google.protobuf.FileDescriptorProto", "value": "Cgpkb2NrLnByb3Rv",
                         "debug": {"name": "dock.proto"}}]}}
    expectedResponse: *expected
