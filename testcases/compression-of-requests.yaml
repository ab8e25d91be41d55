name: Compressed Requests
mode: server
subject: Compression
relevantCodecs: [proto]
relevantCompressions: [gzip]
axes: [none]

define:
  - &first { requestData: { text: first } }
  - &second { requestData: { text: second } }
  - &connect { protocol: connect, type: application/connect+proto, encoding: connect-content-encoding }
  - &grpc { protocol: grpc, type: application/grpc, encoding: grpc-encoding }
  - &web { protocol: grpc-web, type: application/grpc-web, encoding: grpc-encoding }
  - &plain { content-type: "${type}", te: trailers, connect-protocol-version: 1 }
  - &upload
    verb: POST
    uri: /connectrpc.conformance.v1.ConformanceService/ClientStream
    headers: { <<: *plain, "${encoding}": gzip }
  - &packed { flags: 1, payload: { binaryMessage: *first, compression: gzip } }
  - &raw { protocols: ["${protocol}"], streamType: client_stream }
  - &unary { verb: POST, uri: /connectrpc.conformance.v1.ConformanceService/Unary }
  - &unaryHeaders { content-type: application/proto, connect-protocol-version: 1 }
  - &fails
    expectedResponse: { error: { code: internal } }
    codeLevel: should
    otherAllowedErrorCodes: [invalid_argument]

testCases:
  - for: [*connect, *grpc, *web]
    <<: *raw
    name: ${protocol}/some-compressed
    rule: "gRPC over HTTP/2, Compressed-Flag, and Connect protocol, Envelope-Flags: each message says so for itself"
    requestMessages: [*first, *second, *first]
    rawRequest: { <<: *upload, stream: { items: [*packed, { payload: { binaryMessage: *second } }, *packed] } }

  - for: [*connect, *grpc, *web]
    each:
      for:
        - { what: not-gzip, bytes: "120161" }
        # The gzip of those three bytes, with another checksum.
        - { what: wrong-checksum, bytes: 1f8b0800000000000003 13624c0400 00000000 03000000 }
        - { what: no-checksum, bytes: 1f8b0800000000000003 13624c0400 }
      <<: [*raw, *fails]
      name: ${protocol}/${what}
      rule: "gRPC status codes, codes made by libraries: a message that cannot be decompressed fails the call"
      rawRequest: { <<: *upload, stream: { items: [{ flags: 1, payload: { binary: { hex: "${bytes}" } } }] } }

  - for: [*connect, *grpc, *web]
    <<: [*raw, *fails]
    name: ${protocol}/no-encoding-declared
    rule: "gRPC Compression, Test cases, and Connect protocol, Envelope-Flags: the compressed flag needs an encoding"
    rawRequest: { <<: *upload, headers: *plain, stream: { items: [*packed] } }

  - for: [*connect, *grpc, *web]
    <<: *raw
    name: ${protocol}/identity-declared
    rule: "gRPC over HTTP/2 and Connect protocol, Content-Coding: identity is an encoding that may be named"
    requestMessages: [*first]
    rawRequest:
      {
        <<: *upload,
        headers: { <<: *plain, "${encoding}": identity },
        stream: { items: [{ payload: { binaryMessage: *first } }] },
      }

  - for: [*connect, *grpc, *web]
    <<: *raw
    name: ${protocol}/unknown-encoding
    rule: "gRPC Compression, and Connect protocol, Content-Encoding: an encoding that a server lacks gives unimplemented"
    rawRequest: { <<: *upload, headers: { <<: *plain, "${encoding}": knot }, stream: { items: [*packed] } }
    expectedResponse: { error: { code: unimplemented } }
    codeLevel: should

  - <<: *fails
    name: connect/unary/not-gzip
    rule: "Connect protocol, Unary-Request: the body is compressed as Content-Encoding says"
    protocols: [connect]
    streamType: unary
    rawRequest: { <<: *unary, headers: { <<: *unaryHeaders, content-encoding: gzip }, unary: { binaryMessage: *first } }

  # The reference client complains of a reply in an encoding that it did not offer.
  - for:
      - { what: unknown-encoding-offered, accept: knot }
      - { what: list-offered, accept: "knot, gzip,identity" }
    name: connect/unary/${what}
    rule: "Connect protocol, Accept-Encoding: it is a list, and every client accepts identity"
    protocols: [connect]
    streamType: unary
    requestMessages: [*first]
    rawRequest:
      { <<: *unary, headers: { <<: *unaryHeaders, accept-encoding: "${accept}" }, unary: { binaryMessage: *first } }

  - for:
      - { what: first-choice, accept: "gzip,br,zstd,deflate" }
      - { what: first-known-choice, accept: "knot, gzip" }
    name: connect/unary/${what}
    level: should
    rule: "Connect protocol, Accept-Encoding: servers should take it as a list in order of preference"
    protocols: [connect]
    streamType: unary
    requestMessages: [&long { responseDefinition: { responseData: &text { repeat: "low tide, ", times: 1000 } } }]
    rawRequest:
      { <<: *unary, headers: { <<: *unaryHeaders, accept-encoding: "${accept}" }, unary: { binaryMessage: *long } }
    expectedResponse:
      responseHeaders: { content-encoding: gzip }
      payloads: [{ data: *text, requestInfo: { requests: [*long] } }]
