name: Connect Unexpected Requests
mode: server
subject: Framing
relevantProtocols: [connect]
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

define:
  - &unaryHeaders { content-type: application/proto, connect-protocol-version: 1 }
  - &streamHeaders { content-type: application/connect+proto, connect-protocol-version: 1 }
  - &unary
    verb: POST
    uri: /connectrpc.conformance.v1.ConformanceService/Unary
    headers: *unaryHeaders
    unary: { binaryMessage: {} }
  - &download { verb: POST, uri: /connectrpc.conformance.v1.ConformanceService/ServerStream, headers: *streamHeaders }
  - &upload { verb: POST, uri: /connectrpc.conformance.v1.ConformanceService/ClientStream, headers: *streamHeaders }
  - &blank { payload: { binaryMessage: {} } }
  - &case { name: "${name}", rule: "${rule}", requestMessages: [{}], rawRequest: "${request}" }

testCases:
  # Refused by HTTP status. The code is the one that a client infers from it.
  - for:
      - name: unexpected-verb
        level: should
        rule: "Connect protocol, Unary-Request, and RFC 9110 section 15.5.6: a method other than POST gets HTTP 405"
        request: { <<: *unary, verb: DELETE }
        status: 405
        code: unknown
      - name: unexpected-uri
        level: should
        rule: "Connect protocol, Path, and RFC 9110 section 15.5.5: a path that names no procedure gets HTTP 404"
        request: { <<: *unary, uri: /connectrpc.conformance.v1.LighthouseService/Blink }
        status: 404
        code: unimplemented
      - name: unexpected-codec
        level: must
        rule: "Connect protocol, Unary-Request: a codec that the server lacks gets HTTP 415"
        request: { <<: *unary, headers: { <<: *unaryHeaders, content-type: application/morse } }
        status: 415
        code: unknown
    <<: *case
    level: ${level}
    streamType: unary
    expectedResponse: { httpStatusCode: "${status}", error: { code: "${code}" } }

  - for:
      - name: unexpected-compression
        rule: "Connect protocol, Unary-Request: an encoding that the server lacks is refused, best with unimplemented"
        type: unary
        request:
          <<: *unary
          headers: { <<: *unaryHeaders, content-encoding: knot }
          unary: { binaryMessage: {}, compression: zstd }
        code: unimplemented
      - name: unexpected-compressed-message
        rule: "Connect protocol, Envelope-Flags: under the identity encoding no message is flagged as compressed"
        type: server_stream
        request:
          <<: *download
          headers: { <<: *streamHeaders, connect-content-encoding: identity }
          stream: { items: [{ <<: *blank, flags: 1 }] }
        code: internal
      - name: server-stream/no-request
        rule: &oneRequest "Connect protocol, Streaming RPCs: a server stream is asked for with a single message"
        type: server_stream
        request: *download
        code: unimplemented
      - name: server-stream/multiple-requests
        rule: *oneRequest
        type: server_stream
        request: { <<: *download, stream: { items: [*blank, *blank] } }
        code: unimplemented
    <<: *case
    codeLevel: should
    streamType: ${type}
    expectedResponse: { error: { code: "${code}" } }

  - for:
      - name: client-stream/incomplete-message
        request: { <<: *upload, stream: { items: [{ length: 12, payload: { binary: { hex: 00 00 00 00 } } }] } }
      - name: client-stream/incomplete-message-prefix
        request: { <<: *upload, unary: { binary: { hex: 00 0000 } } }
    <<: *case
    rule: "Connect protocol, Enveloped-Message: an envelope is five bytes and then as many as they declare"
    codeLevel: should
    streamType: client_stream
    expectedResponse: { error: { code: internal } }
    otherAllowedErrorCodes: [invalid_argument]
