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
