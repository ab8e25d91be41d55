name: Duplicate Metadata
subject: Metadata
rule: "gRPC over HTTP/2, Custom-Metadata, and RFC 9110 section 5.3: the values of a repeated name all arrive, in order"
axes: [none]

define:
  - &data { text: tide is rising }
  - &metadata
    responseHeaders: { x-berth: [quay, pier, mole] }
    responseTrailers: { x-cargo: [salt, wool] }
  - &error { code: internal, message: the crane has jammed }
  - &one { responseDefinition: { <<: *metadata, responseData: *data } }
  - &two { responseDefinition: { <<: *metadata, responseData: [*data, *data] } }
  - &fail { responseDefinition: { <<: *metadata, error: *error } }
  - &twoThenFail { responseDefinition: { <<: *metadata, responseData: [*data, *data], error: *error } }
  - &more { requestData: *data }
  - &half half_duplex_bidi_stream
  - &full full_duplex_bidi_stream

testCases:
  - for:
      - { name: unary/success, type: unary, send: [*one] }
      - { name: unary/error, type: unary, send: [*fail] }
      - { name: client-stream/success, type: client_stream, send: [*one, *more] }
      - { name: client-stream/error, type: client_stream, send: [*fail, *more] }
      - { name: server-stream/success, type: server_stream, send: [*two] }
      - { name: server-stream/error-with-responses, type: server_stream, send: [*twoThenFail] }
      - { name: server-stream/error-with-no-responses, type: server_stream, send: [*fail] }
      - { name: bidi-stream/half-duplex/success, type: *half, send: [*two, *more] }
      - { name: bidi-stream/half-duplex/error-with-responses, type: *half, send: [*twoThenFail, *more] }
      - { name: bidi-stream/half-duplex/error-with-no-responses, type: *half, send: [*fail, *more] }
      - { name: bidi-stream/full-duplex/success, type: *full, send: [{ <<: *two, fullDuplex: true }, *more] }
      - { name: bidi-stream/full-duplex/error-no-responses, type: *full, send: [{ <<: *fail, fullDuplex: true }] }
      - name: bidi-stream/full-duplex/error-with-responses
        type: *full
        send: [{ <<: *twoThenFail, fullDuplex: true }, *more]
    name: ${name}
    streamType: ${type}
    requestHeaders: { X-Harbour-Route: [North1, South2] }
    requestMessages: ${send}

  - name: server-stream/no-response
    streamType: server_stream
    requestMessages: [{ responseDefinition: *metadata }]
