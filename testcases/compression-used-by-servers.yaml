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
    # No bytes are a message in protobuf, and none in JSON.
    codecs: [proto]
    streamType: unary
    requestMessages: [{}]
    clientScript: { body: { cut: { afterBytes: 0 } } }

  # Each decompressor has errors of its own. Compressed Requests has gzip's.
  - for: [{ encoding: br }, { encoding: zstd }, { encoding: deflate }, { encoding: snappy }]
    name: connect/unary/not-${encoding}
    rule: "Connect protocol, Unary-Request: the body is compressed as Content-Encoding says"
    protocols: [connect]
    codecs: [proto]
    compressions: ["${encoding}"]
    streamType: unary
    rawRequest:
      verb: POST
      uri: /connectrpc.conformance.v1.ConformanceService/Unary
      headers: { content-type: application/proto, connect-protocol-version: 1, content-encoding: "${encoding}" }
      unary: { binary: { hex: ffffffff ffffffff } }
    expectedResponse: { error: { code: internal } }
    codeLevel: should
    otherAllowedErrorCodes: [invalid_argument]
