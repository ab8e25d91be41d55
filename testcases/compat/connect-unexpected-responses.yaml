name: Connect Unexpected Responses
mode: client
subject: Framing
relevantProtocols: [connect]
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

define:
  - &streamHeaders { content-type: application/connect+proto }
  - &blank { payload: { binaryMessage: {} } }
  - &reply { payload: { data: { text: tide is rising } } }
  - &jsonReply '{"payload": {"data": "dGlkZSBpcyByaXNpbmc"}}'
  - &end { flags: 2, payload: { text: "{}" } }
  # A success: outside "error", these keys mean nothing.
  - &strayEnd { flags: 2, payload: { text: '{"code": "out_of_range", "message": "aground"}' } }
  - &raw [{ responseDefinition: { rawResponse: "${response}" } }]

testCases:
  - name: unexpected-error-body
    rule: "Connect protocol, Unary-Response: with a malformed error body the code comes from the HTTP status"
    streamType: unary
    requestMessages:
      - responseDefinition:
          rawResponse: { statusCode: 403, headers: { content-type: application/proto }, unary: { binaryMessage: {} } }
    expectedResponse: { error: { code: permission_denied } }

  # The protocol forbids each of these responses, and names no code for any.
  - for:
      - name: client-stream/ok-but-no-response
        rule: &oneReply "Connect protocol, Streaming RPCs: a client stream is answered with a single message"
        type: client_stream
        response: { headers: *streamHeaders, stream: { items: [*strayEnd] } }
        code: unimplemented
      - name: client-stream/multiple-responses
        rule: *oneReply
        type: client_stream
        response: { headers: *streamHeaders, stream: { items: [*blank, *blank, *strayEnd] } }
        code: unimplemented
      - name: unexpected-content-type
        rule: &sameType "Connect protocol, Unary-Response: a success has the content type of the request"
        type: unary
        response: { headers: { Content-Type: image/png } }
        code: unknown
      - name: unexpected-compression
        rule: "Connect protocol, Unary-Response: a response uses only an encoding that the client supports"
        type: unary
        response:
          headers: { content-type: application/proto, content-encoding: knot }
          # A short reply is stored as it is, and a client that ignored the encoding could parse the frame.
          unary: { binaryMessage: { payload: { data: { repeat: "low tide, ", times: 30 } } }, compression: zstd }
        code: internal
      - name: unexpected-compressed-message
        rule: "Connect protocol, Envelope-Flags: under the identity encoding no message is flagged as compressed"
        type: server_stream
        response:
          headers: { <<: *streamHeaders, connect-content-encoding: identity }
          stream: { items: [{ flags: 1, payload: { binaryMessage: *reply } }, *end] }
        code: internal
    name: ${name}
    rule: ${rule}
    codeLevel: should
    streamType: ${type}
    requestMessages: *raw
    expectedResponse: { error: { code: "${code}" } }

  # These are well formed and labelled truthfully, so a client that reads them breaks no rule of its own.
  - for:
      - name: unexpected-codec
        rule: *sameType
        type: unary
        response: { headers: { content-type: application/json }, unary: { text: *jsonReply } }
      - name: unexpected-stream-codec
        rule: "Connect protocol, Streaming-Response: the content type names the codec, which is the request's"
        type: server_stream
        response:
          headers: { content-type: application/connect+json }
          stream: { items: [{ payload: { text: *jsonReply } }, *end] }
    name: ${name}
    rule: ${rule}
    level: should
    streamType: ${type}
    requestMessages: *raw
    expectedResponse: { error: { code: internal } }

  # Streams that stop short after one whole message.
  - for:
      - <<: &noEnd
          rule: "Connect protocol, Streaming-Response: a stream is complete only with its end-stream message"
          response: { headers: *streamHeaders, stream: { items: [*blank] } }
        name: client-stream/no-end-stream
        type: client_stream
        payloads: []
      - { <<: *noEnd, name: server-stream/no-end-stream, type: server_stream, payloads: [{}] }
      - { <<: *noEnd, name: bidi-stream/half-duplex/no-end-stream, type: half_duplex_bidi_stream, payloads: [{}] }
      - <<: &cut
          rule: "Connect protocol, Enveloped-Message: an envelope is five bytes and then as many as they declare"
          type: server_stream
          payloads: [{}]
        name: server-stream/incomplete-message
        response:
          headers: *streamHeaders
          stream: { items: [*blank, { length: 12, payload: { binary: { hex: 00 00 00 00 } } }] }
      - <<: *cut
        name: server-stream/incomplete-message-prefix
        response: { headers: *streamHeaders, unary: { binary: { hex: 00 00000000 00 0000 } } }
    name: ${name}
    rule: ${rule}
    codeLevel: should
    streamType: ${type}
    requestMessages: *raw
    expectedResponse: { payloads: "${payloads}", error: { code: internal } }
    otherAllowedErrorCodes: [unknown]
