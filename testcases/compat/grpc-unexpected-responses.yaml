name: gRPC Unexpected Responses
mode: client
subject: Framing
relevantProtocols: [grpc]
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

define:
  - &headers { content-type: application/grpc }
  - &ok { headers: *headers, trailers: { grpc-status: 0 } }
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
        - { name: "${kind}/ok-but-no-response", response: *ok }
        - { name: "${kind}/multiple-responses", response: { <<: *ok, stream: { items: [*blank, *blank] } } }
      <<: *case
      rule: "gRPC status codes, response cardinality: a call that expects one reply fails on any other number"
      codeLevel: should
      streamType: ${kind}
      expectedResponse: { error: { code: unimplemented } }

  # Responses that end with no status in their trailers, or inside a message.
  - for:
      - <<: &noStatus
          rule: "gRPC over HTTP/2, Responses: where the trailers hold no status, the client makes up a failure"
          response: { headers: *headers, stream: { items: [*blank] } }
          type: unary
          payloads: []
          code: internal
          other: unknown
        name: unary/no-terminal-status
      - { <<: *noStatus, name: client-stream/no-terminal-status, type: client_stream }
      - { <<: *noStatus, name: server-stream/no-terminal-status, type: server_stream, payloads: [{}] }
      - <<: *noStatus
        name: bidi-stream/half-duplex/no-terminal-status
        type: half_duplex_bidi_stream
        payloads: [{}]
      - <<: *noStatus
        name: missing-status
        response: { headers: *headers, trailers: { grpc-message: aground } }
        code: unknown
        other: internal
      - <<: *noStatus
        name: trailers-only/ignore-header-if-body-present
        rule: "gRPC over HTTP/2, Trailers-Only: a status in the headers counts only if nothing follows them"
        response: { headers: { <<: *headers, grpc-status: 9 }, stream: { items: [*blank] } }
      - <<: &cut
          <<: *noStatus
          rule: "gRPC over HTTP/2, Length-Prefixed-Message: a message is five bytes and then as many as they declare"
          type: server_stream
          payloads: [{}]
        name: server-stream/incomplete-message
        response: { <<: *ok, stream: { items: [*blank, { length: 12, payload: { binary: { hex: 00 00 00 00 } } }] } }
      - <<: *cut
        name: server-stream/incomplete-message-prefix
        response: { <<: *ok, unary: { binary: { hex: 00 00000000 00 0000 } } }
    <<: *case
    codeLevel: should
    streamType: ${type}
    expectedResponse: { payloads: "${payloads}", error: { code: "${code}" } }
    otherAllowedErrorCodes: ["${other}"]

  - for:
      - name: trailers-only/ignore-header-if-trailer-present
        rule: "gRPC over HTTP/2, Trailers-Only: a status in the headers counts only if nothing follows them"
        response: { headers: { <<: *headers, grpc-status: 8 }, trailers: { x-cargo: salt, grpc-status: 9 } }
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
          <<: *ok
          headers: { content-type: application/grpc+proto, grpc-encoding: knot }
          stream: { items: [{ flags: 1, payload: { binaryMessage: {}, compression: zstd } }] }
        code: internal
        codeLevel: must
      - name: unexpected-compressed-message
        rule: "gRPC Compression, Test cases: a message flagged as compressed under identity gives internal"
        response:
          <<: *ok
          headers: { content-type: application/grpc+proto, grpc-encoding: identity }
          stream: { items: [{ <<: *blank, flags: 1 }] }
        code: internal
        codeLevel: must
    <<: *case
    codeLevel: ${codeLevel}
    expectedResponse: { error: { code: "${code}" } }

  # Well formed and labelled truthfully, so a client that reads it breaks no rule of its own.
  - name: unexpected-codec
    level: should
    rule: "gRPC over HTTP/2, Content-Type: the suffix names the codec, so a reply in another one is refused"
    streamType: unary
    requestMessages:
      - responseDefinition:
          rawResponse:
            <<: *ok
            headers: { content-type: application/grpc+json }
            stream: { items: [{ payload: { text: '{"payload": {"data": "dGlkZSBpcyByaXNpbmc"}}' } }] }
    expectedResponse: { error: { code: internal } }
    otherAllowedErrorCodes: [unknown, unimplemented]
