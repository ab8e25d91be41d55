name: Request Framing
mode: server
subject: Framing
rule: "gRPC over HTTP/2, Data Frames, and Connect protocol, Enveloped-Message: where a body is split means nothing"
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

define:
  - &data { text: tide is rising }
  - &one { responseDefinition: { responseData: *data } }
  - &garbage { binary: { hex: ff ff ff } }
  - &connect { protocol: connect, headers: { content-type: application/connect+proto, connect-protocol-version: 1 } }
  - &grpc { protocol: grpc, headers: { content-type: application/grpc, te: trailers } }
  - &web { protocol: grpc-web, headers: { content-type: application/grpc-web } }
  - &upload { verb: POST, uri: /connectrpc.conformance.v1.ConformanceService/ClientStream, headers: "${headers}" }
  - &raw { protocols: ["${protocol}"], streamType: client_stream }

testCases:
  - name: unary/byte-by-byte
    streamType: unary
    requestMessages: [*one]
    clientScript: { body: { pieceSizes: [1], pieceDelayMs: 2 } }

  # 99 takes the rest of a message, so the splits fall one byte before, at and one byte after the end of a prefix.
  - name: client-stream/split-around-the-prefix
    streamType: client_stream
    requestMessages: [*one, { for: 2, requestData: { text: "request ${i}" } }]
    clientScript: { body: { pieceSizes: [4, 99, 5, 99, 6, 99], pieceDelayMs: 5 } }

  - for: [*connect, *grpc, *web]
    each:
      # With threes, a piece ends a prefix or a message and runs on by only a byte or two.
      for:
        - { what: pieces-that-straddle-messages, sizes: [15, 12, 2] }
        - { what: pieces-of-three, sizes: [3] }
      <<: *raw
      name: ${protocol}/${what}
      requestMessages: [{ requestData: { text: a } }, {}, { requestData: { text: b } }, { requestData: { text: c } }]
      rawRequest:
        <<: *upload
        unary: { binary: { hex: 00 00000003 120161  00 00000000  00 00000003 120162  00 00000003 120163 } }
      clientScript: { body: { pieceSizes: "${sizes}", pieceDelayMs: 5 } }

  - for: [*connect, *grpc, *web]
    each:
      for:
        - what: undecodable
          rule: "gRPC status codes, codes made by libraries: a request that cannot be parsed fails the call"
          items: [{ payload: { binaryMessage: {} } }, { payload: *garbage }]
        - what: ends-after-the-prefix
          rule: &whole "gRPC over HTTP/2 and Connect protocol: a message is five bytes and then as many as they declare"
          items: [{ payload: { binaryMessage: {} } }, { length: 3 }]
        # Three bytes are a message, and three more are left over.
        - what: longer-than-declared
          rule: *whole
          items: [{ length: 3, payload: { binary: { hex: 120161 000000 } } }]
      <<: *raw
      name: ${protocol}/${what}
      rule: ${rule}
      rawRequest: { <<: *upload, stream: { items: "${items}" } }
      expectedResponse: &failed { error: { code: internal } }
      codeLevel: should
      otherAllowedErrorCodes: [invalid_argument]

  # A server that has its one request may never look at what follows it.
  - for: [*grpc, *web]
    name: unary-${protocol}/longer-than-declared
    level: should
    rule: *whole
    protocols: ["${protocol}"]
    streamType: unary
    rawRequest:
      <<: *upload
      uri: /connectrpc.conformance.v1.ConformanceService/Unary
      stream: { items: [{ length: 3, payload: { binary: { hex: 120161 000000 } } }] }
    expectedResponse: *failed
    codeLevel: parity

  - name: connect/unary/undecodable
    rule: "Connect protocol, Unary-Request: the body is the request in the codec that the content type names"
    protocols: [connect]
    streamType: unary
    rawRequest:
      verb: POST
      uri: /connectrpc.conformance.v1.ConformanceService/Unary
      headers: { content-type: application/proto, connect-protocol-version: 1 }
      unary: *garbage
    expectedResponse: *failed
    codeLevel: should
    otherAllowedErrorCodes: [invalid_argument]

  - for: [*grpc, *web]
    <<: *raw
    name: ${protocol}/unknown-flag
    level: should
    rule: "gRPC over HTTP/2, Compressed-Flag: the first byte of a message is 0 or 1"
    rawRequest: { <<: *upload, stream: { items: [{ flags: 4, payload: { binaryMessage: {} } }] } }
    expectedResponse: *failed
    codeLevel: parity
