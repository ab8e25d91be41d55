name: gRPC-Web Unexpected Responses
mode: client
subject: Framing
relevantProtocols: [grpc-web]
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

define:
  - &headers { content-type: application/grpc-web }
  - &ok { flags: 128, payload: { text: "grpc-status: 0\r\n" } }
  - &blank { payload: { binaryMessage: {} } }
  - &case
    name: ${name}
    rule: ${rule}
    streamType: unary
    requestMessages: [{ responseDefinition: { rawResponse: "${response}" } }]

testCases:
  # The documents say unimplemented, while some of gRPC's own libraries have chosen internal.
  - for: [{ kind: unary }, { kind: client-stream }]
    each:
      for:
        - name: trailers-only/${kind}/ok-but-no-response
          response: { headers: { <<: *headers, grpc-status: 0 } }
        - name: trailers-in-body/${kind}/ok-but-no-response
          response: { headers: *headers, stream: { items: [*ok] } }
        - name: trailers-in-body/${kind}/multiple-responses
          response: { headers: *headers, stream: { items: [*blank, *blank, *ok] } }
      <<: *case
      rule: "gRPC status codes, response cardinality: a call that expects one reply fails on any other number"
      codeLevel: should
      streamType: ${kind}
      expectedResponse: { error: { code: unimplemented } }

  - for:
      - { kind: unary, type: unary, payloads: [] }
      - { kind: client-stream, type: client_stream, payloads: [] }
      - { kind: server-stream, type: server_stream, payloads: [{}] }
      - { kind: bidi-stream/half-duplex, type: half_duplex_bidi_stream, payloads: [{}] }
    name: ${kind}/no-terminal-status
    rule: "gRPC-Web, Message framing: a body with messages is complete only with its trailer frame"
    codeLevel: should
    streamType: ${type}
    requestMessages: [{ responseDefinition: { rawResponse: { headers: *headers, stream: { items: [*blank] } } } }]
    expectedResponse: { payloads: "${payloads}", error: { code: internal } }
    otherAllowedErrorCodes: [unknown]

  - for:
      - name: trailers-only/missing-status
        response: { headers: { <<: *headers, grpc-message: aground } }
      - name: trailers-in-body/missing-status
        response:
          headers: *headers
          stream: { items: [{ flags: 128, payload: { text: "grpc-message: aground\r\n" } }] }
    <<: *case
    rule: "gRPC over HTTP/2, Responses: where the trailers hold no status, the client makes up a failure"
    codeLevel: should
    expectedResponse: { error: { code: unknown } }
    otherAllowedErrorCodes: [internal]

  - for:
      - name: trailers-only/ignore-header-if-body-present
        rule: "gRPC-Web, Message framing: a status in the headers counts only if the body is empty"
        response:
          headers: { <<: *headers, grpc-status: 8 }
          stream: { items: [{ flags: 128, payload: { text: "grpc-status: 9\r\n" } }] }
        code: failed_precondition
        codeLevel: should
      - name: unexpected-content-type
        rule: "gRPC over HTTP/2, Responses: for a response that is not gRPC, the client makes up a failure"
        response: { headers: { Content-Type: image/png } }
        code: unknown
        codeLevel: should
      - name: unexpected-compression
        rule: "gRPC Compression, Test cases: an encoding that the client lacks gives internal"
        response:
          headers: { content-type: application/grpc-web+proto, grpc-encoding: knot }
          stream: { items: [{ flags: 1, payload: { binaryMessage: {}, compression: zstd } }, *ok] }
        code: internal
        codeLevel: must
      - name: unexpected-compressed-message
        rule: "gRPC Compression, Test cases: a message flagged as compressed under identity gives internal"
        response:
          headers: { content-type: application/grpc-web+proto, grpc-encoding: identity }
          stream: { items: [{ <<: *blank, flags: 1 }, *ok] }
        code: internal
        codeLevel: must
    <<: *case
    codeLevel: ${codeLevel}
    expectedResponse: { error: { code: "${code}" } }

  # Well formed and labelled truthfully, so a client that reads it breaks no rule of its own.
  - name: unexpected-codec
    level: should
    rule: "gRPC-Web, Content-Type: the suffix names the codec, so a reply in another one is refused"
    streamType: unary
    requestMessages:
      - responseDefinition:
          rawResponse:
            headers: { content-type: application/grpc-web+json }
            stream: { items: [{ payload: { text: '{"payload": {"data": "dGlkZSBpcyByaXNpbmc"}}' } }, *ok] }
    expectedResponse: { error: { code: internal } }
    otherAllowedErrorCodes: [unknown, unimplemented]
