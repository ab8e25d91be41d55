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
