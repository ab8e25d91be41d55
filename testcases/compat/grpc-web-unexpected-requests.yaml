name: gRPC-Web Unexpected Requests
mode: server
subject: Framing
relevantProtocols: [grpc-web]
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

define:
  - &bare { content-type: application/grpc-web }
  - &proto { content-type: application/grpc-web+proto }
  - &blank { payload: { binaryMessage: {} } }
  - &unary
    verb: POST
    uri: /connectrpc.conformance.v1.ConformanceService/Unary
    headers: *bare
    stream: { items: [*blank] }
  - &upload { verb: POST, uri: /connectrpc.conformance.v1.ConformanceService/ClientStream, headers: *bare }
  - &case { name: "${name}", rule: "${rule}", requestMessages: [{}], rawRequest: "${request}" }

testCases:
  # The documents say unimplemented, while some of gRPC's own libraries have chosen internal.
  - for:
      - { kind: unary, method: Unary }
      - { kind: server-stream, method: ServerStream }
    each:
      for:
        - name: ${kind}/no-request
          request: &bodiless
            verb: POST
            uri: /connectrpc.conformance.v1.ConformanceService/${method}
            headers: *proto
        - name: ${kind}/multiple-requests
          request: { <<: *bodiless, stream: { items: [*blank, *blank] } }
      <<: *case
      rule: "gRPC status codes, request cardinality: a method that takes one message refuses any other number"
      codeLevel: should
      streamType: ${kind}
      expectedResponse: { error: { code: unimplemented } }

  - for:
      - name: unexpected-uri
        rule: "gRPC status codes, codes made by libraries: a method that the server lacks gives unimplemented"
        request: { <<: *unary, uri: /connectrpc.conformance.v1.LighthouseService/Blink }
        code: unimplemented
        codeLevel: must
      - name: unexpected-compressed-message
        rule: "gRPC Compression, Test cases: a message flagged as compressed under identity gives internal"
        request:
          <<: *unary
          headers: { <<: *proto, grpc-encoding: identity }
          stream: { items: [{ <<: *blank, flags: 1 }] }
        code: internal
        codeLevel: must
      # The message is not flagged as compressed, so a server may get as far as failing to parse it.
      - name: unexpected-compression
        rule: "gRPC Compression, Test cases: an encoding that the server lacks gives unimplemented"
        request:
          <<: *unary
          headers: { <<: *bare, grpc-encoding: knot }
          stream: { items: [{ payload: { binaryMessage: {}, compression: zstd } }] }
        code: unimplemented
        codeLevel: should
    <<: *case
    codeLevel: ${codeLevel}
    streamType: unary
    expectedResponse: { error: { code: "${code}" } }

  # The protocol tells the client what to send here, and not the server what to do otherwise.
  - for:
      - name: unexpected-verb
        rule: "gRPC over HTTP/2, Method: a call is a POST"
        request: { <<: *unary, verb: DELETE }
      - name: unexpected-codec
        rule: "gRPC over HTTP/2, Content-Type: the suffix names the codec, so one that the server lacks is refused"
        request: { <<: *unary, headers: { <<: *bare, content-type: application/grpc-web+morse } }
    <<: *case
    level: should
    streamType: unary
    expectedResponse: { error: { code: unknown } }
    otherAllowedErrorCodes: [internal, unimplemented]

  - for:
      - name: client-stream/incomplete-message
        request: { <<: *upload, stream: { items: [{ length: 12, payload: { binary: { hex: 00 00 00 00 } } }] } }
      - name: client-stream/incomplete-message-prefix
        request: { <<: *upload, unary: { binary: { hex: 00 0000 } } }
    <<: *case
    rule: "gRPC over HTTP/2, Length-Prefixed-Message: a message is five bytes and then as many as they declare"
    codeLevel: should
    streamType: client_stream
    expectedResponse: { error: { code: internal } }
    otherAllowedErrorCodes: [invalid_argument]
