name: Client Compression Use
mode: client
subject: Compression
rule: "gRPC Compression, Test cases: a message for which a compression is set is compressed with it"
relevantCompressions: [gzip, br, zstd, deflate, snappy]
axes: [compression]

define:
  # Large enough to pass any threshold below which compression is not worth its cost.
  - &large { requestData: { repeat: "low tide, ", times: 1000 } }

testCases:
  - for:
      - { kind: unary, send: [*large] }
      - { kind: client-stream, send: [*large, *large] }
    name: ${kind}
    streamType: ${kind}
    requestMessages: ${send}
    serverScript: { expectCompressed: true }

  # The body stops in good order, and only the decompressor can tell that it is not whole.
  - for:
      - what: reply-cut-short
        rule: "Connect protocol, Unary-Response: the body is compressed as Content-Encoding says"
        codecs: []
        bytes: 14
        result: { error: { code: internal } }
      - what: reply-of-no-bytes
        rule: "Connect protocol, Unary-Response: clients must not attempt to decompress a body of no bytes"
        # No bytes are a message in protobuf, and none in JSON.
        codecs: [proto]
        bytes: 0
        result: { payloads: [{}] }
    name: connect/unary/${what}
    rule: ${rule}
    protocols: [connect]
    codecs: ${codecs}
    streamType: unary
    requestMessages: [*large]
    serverScript: { body: { cut: { afterBytes: "${bytes}" } } }
    expectedResponse: ${result}
    codeLevel: parity
