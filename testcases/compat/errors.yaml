name: Errors
subject: Errors
rule: >-
  gRPC over HTTP/2, Responses, and Connect protocol, Error and EndStreamResponse:
  a handler's code, message, details and metadata reach the caller
axes: [none]

define:
  - &data { text: tide is rising }
  - &metadata { responseHeaders: { x-berth: quay }, responseTrailers: { x-cargo: salt } }
  - &jam { code: internal, message: the crane has jammed }
  - &failBare { responseDefinition: { error: *jam } }
  - &fail { responseDefinition: { <<: *metadata, error: *jam } }
  - &twoThenFail { responseDefinition: { <<: *metadata, responseData: [*data, *data], error: *jam } }
  - &more { requestData: *data }
  - &half half_duplex_bidi_stream
  - &full full_duplex_bidi_stream

testCases:
  - for:
      - { kind: unary }
      - { kind: server-stream }
    each:
      for:
        - { code: canceled }
        - { code: unknown }
        - { code: invalid-argument }
        - { code: deadline-exceeded }
        - { code: not-found }
        - { code: already-exists }
        - { code: permission-denied }
        - { code: resource-exhausted }
        - { code: failed-precondition }
        - { code: aborted }
        - { code: out-of-range }
        - { code: unimplemented }
        - { code: internal }
        - { code: unavailable }
        - { code: data-loss }
        - { code: unauthenticated }
      name: ${kind}/${code}
      streamType: ${kind}
      requestMessages:
        - responseDefinition: { error: { code: "${code}", message: the harbour is closed } }

  - name: unary/unicode-error-message
    rule: "gRPC over HTTP/2, Status-Message, and Connect protocol, Error: a message is any Unicode text"
    streamType: unary
    requestMessages:
      - responseDefinition: { error: { code: internal, message: "\ndrop the ⚓ here\r\nthe 🚢 is on its way\n" } }

  - for:
      - { kind: unary, type: unary }
      - { kind: client-stream, type: client_stream }
      - { kind: server-stream, type: server_stream }
      - { kind: bidi-stream, type: *half }
    name: ${kind}/error-with-metadata
    streamType: ${type}
    requestMessages:
      - responseDefinition: { <<: *metadata, error: { code: unauthenticated, message: no papers on board } }

  - for:
      - { name: error-one-request, send: [*failBare] }
      - { name: error-multiple-requests, send: [*failBare, *more] }
    name: client-stream/${name}
    streamType: client_stream
    requestMessages: ${send}

  - for:
      - { name: server-stream/error-with-responses, type: server_stream, send: [*twoThenFail] }
      - { name: server-stream/error-with-no-responses, type: server_stream, send: [*fail] }
      - { name: bidi-stream/half-duplex/error-with-responses, type: *half, send: [*twoThenFail, *more] }
      - { name: bidi-stream/half-duplex/error-with-no-responses, type: *half, send: [*fail, *more] }
      - { name: bidi-stream/full-duplex/error-no-responses, type: *full, send: [{ <<: *fail, fullDuplex: true }] }
      - name: bidi-stream/full-duplex/error-with-responses
        type: *full
        send: [{ <<: *twoThenFail, fullDuplex: true }, *more]
    name: ${name}
    streamType: ${type}
    requestHeaders: { X-Harbour-Route: [North1, South2] }
    requestMessages: ${send}
