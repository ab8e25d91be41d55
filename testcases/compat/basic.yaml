name: Basic
subject: Calls
rule: "gRPC over HTTP/2 and Connect protocol, Outline: a call carries its messages, with metadata before and after"
axes: [codec, compression]

define:
  - &route { X-Harbour-Route: [North1, South2] }
  - &data { text: tide is rising }
  - &metadata { responseHeaders: { x-berth: quay }, responseTrailers: { x-cargo: salt } }
  - &one { responseDefinition: { <<: *metadata, responseData: *data } }
  - &two { responseDefinition: { <<: *metadata, responseData: [*data, *data] } }
  - &none { responseDefinition: *metadata }
  - &more { requestData: *data }

testCases:
  - for:
      - { name: unary/success, type: unary, send: [*one] }
      - { name: client-stream/success, type: client_stream, send: [*one, *more] }
      - { name: server-stream/success, type: server_stream, send: [*two] }
      - { name: server-stream/no-responses, type: server_stream, send: [*none] }
      - { name: bidi-stream/half-duplex/success, type: half_duplex_bidi_stream, send: [*two, *more] }
      - { name: bidi-stream/half-duplex/no-responses, type: half_duplex_bidi_stream, send: [*none] }
      - name: bidi-stream/full-duplex/success
        type: full_duplex_bidi_stream
        send: [{ <<: *two, fullDuplex: true }, *more]
    name: ${name}
    streamType: ${type}
    requestHeaders: *route
    requestMessages: ${send}

  - name: unimplemented
    rule: "gRPC status codes, codes made by libraries: a method that the server lacks gives unimplemented"
    axes: [none]
    service: connectrpc.conformance.v1.ConformanceService
    method: Unimplemented
    streamType: unary
    requestMessages: [{}]
    expectedResponse: { error: { code: unimplemented } }
