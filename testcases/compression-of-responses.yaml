name: Compressed Responses
mode: client
subject: Compression
relevantCodecs: [proto]
relevantCompressions: [gzip]
axes: [none]

define:
  - &first { data: { text: first } }
  - &second { data: { text: second } }
  - &packed { flags: 1, payload: { binaryMessage: { payload: *first }, compression: gzip } }
  - &unpacked { payload: { binaryMessage: { payload: *second } } }
  # How each protocol labels a stream of replies, and ends one that succeeds.
  - &connect { protocol: connect, type: application/connect+proto, end: [{ flags: 2, text: "{}" }], trailers: {} }
  - &grpc { protocol: grpc, type: application/grpc, end: 0, trailers: { grpc-status: 0 } }
  - &web {
      protocol: grpc-web,
      type: application/grpc-web,
      end: [{ flags: 128, text: "grpc-status: 0\r\n" }],
      trailers: {},
    }
  - &end { for: "${end}", flags: "${flags}", payload: { text: "${text}" } }
  # Connect names no code for a reply that cannot be read.
  - &protocols
    - { <<: *connect, encoding: connect-content-encoding, binding: parity }
    - { <<: *grpc, encoding: grpc-encoding, binding: should }
    - { <<: *web, encoding: grpc-encoding, binding: should }
  - &declared { content-type: "${type}", "${encoding}": gzip }
  - &raw
    name: ${protocol}/${what}
    rule: ${rule}
    protocols: ["${protocol}"]
    streamType: server_stream
    requestMessages:
      - responseDefinition:
          { rawResponse: { headers: "${headers}", stream: { items: "${items}" }, trailers: "${trailers}" } }
  - &fails
    expectedResponse: { error: { code: internal } }
    codeLevel: parity

testCases:
  - for: *protocols
    each:
      for:
        - what: some-compressed
          rule: "gRPC over HTTP/2, Compressed-Flag, and Connect protocol, Envelope-Flags: each message says so for itself"
          headers: *declared
          items: [*packed, *unpacked, *packed, *end]
          payloads: [*first, *second, *first]
        - what: none-compressed
          rule: "gRPC Compression, Asymmetry, and Connect protocol, Accept-Encoding: a server may answer in identity"
          headers: { content-type: "${type}" }
          items: [*unpacked, *end]
          payloads: [*second]
        - what: identity-declared
          rule: "gRPC over HTTP/2 and Connect protocol, Content-Coding: identity is an encoding that may be named"
          headers: { content-type: "${type}", "${encoding}": identity }
          items: [*unpacked, *end]
          payloads: [*second]
      <<: *raw
      expectedResponse: { payloads: "${payloads}" }

  - for: *protocols
    each:
      for:
        - what: not-gzip
          rule: &corrupt "gRPC status codes, codes made by libraries: a reply that cannot be decompressed gives internal"
          headers: *declared
          items: [{ <<: *unpacked, flags: 1 }, *end]
        # The gzip of a reply with an empty payload, with another checksum.
        - what: wrong-checksum
          rule: *corrupt
          headers: *declared
          items: [{ flags: 1, payload: { binary: { hex: 1f8b0800000000000003 e3620000 00000000 02000000 } } }, *end]
        - what: no-checksum
          rule: *corrupt
          headers: *declared
          items: [{ flags: 1, payload: { binary: { hex: 1f8b0800000000000003 e3620000 } } }, *end]
        - what: no-encoding-declared
          rule: "gRPC Compression, Test cases, and Connect protocol, Envelope-Flags: the compressed flag needs an encoding"
          headers: { content-type: "${type}" }
          items: [*packed, *end]
      <<: [*raw, *fails]
      codeLevel: ${binding}

  - <<: *fails
    name: connect/unary/not-gzip
    rule: "Connect protocol, Unary-Response: the body is compressed as Content-Encoding says"
    protocols: [connect]
    streamType: unary
    requestMessages:
      - responseDefinition:
          rawResponse:
            headers: { content-type: application/proto, content-encoding: gzip }
            unary: { binaryMessage: { payload: *first } }

  - name: connect/unary/no-bytes
    rule: "Connect protocol, Unary-Response: clients must not attempt to decompress a body of no bytes"
    protocols: [connect]
    streamType: unary
    requestMessages:
      - responseDefinition: { rawResponse: { headers: { content-type: application/proto, content-encoding: gzip } } }
    expectedResponse: { payloads: [{}] }
