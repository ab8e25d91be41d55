name: Server Compression Use
mode: server
subject: Compression
rule: "Connect protocol, Accept-Encoding, and gRPC Compression: a server answers in an encoding that the client offers"
relevantCompressions: [gzip, br, zstd, deflate, snappy]
axes: [compression]

define:
  # Large enough to pass any threshold below which compression is not worth its cost.
  - &large { repeat: "low tide, ", times: 1000 }

testCases:
  - for:
      - { kind: unary, replies: *large }
      - { kind: server-stream, replies: [*large, *large] }
    name: ${kind}
    streamType: ${kind}
    requestMessages: [{ responseDefinition: { responseData: "${replies}" } }]
    clientScript: { expectCompressed: true }

  # The body stops in good order, and only the decompressor can tell that it is not whole.
  - name: connect/unary/request-cut-short
    rule: "Connect protocol, Unary-Request: the body is compressed as Content-Encoding says"
    protocols: [connect]
    streamType: unary
    requestMessages: [{ requestData: *large }]
    clientScript: { body: { cut: { afterBytes: 14 } } }
    expectedResponse: { error: { code: internal } }
    codeLevel: should
    otherAllowedErrorCodes: [invalid_argument]

  - name: connect/unary/request-of-no-bytes
    rule: "Connect protocol, Unary-Request: servers must not attempt to decompress a body of no bytes"
    protocols: [connect]
    streamType: unary
    requestMessages: [{}]
    clientScript: { body: { cut: { afterBytes: 0 } } }
