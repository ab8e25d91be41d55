name: Timeouts
subject: Deadlines
rule: "gRPC status codes and Connect protocol, Error Codes: a call that outlasts its deadline gives deadline_exceeded"
axes: [none]

define:
  - &data { text: tide is rising }
  - &one { responseDefinition: { responseDelayMs: 1500, responseData: *data } }
  - &two { responseDefinition: { responseDelayMs: 1500, responseData: [*data, *data] } }
  - &more { requestData: *data }

testCases:
  - for:
      - { name: unary, type: unary, send: [*one] }
      - { name: client-stream, type: client_stream, send: [*one, *more] }
      - { name: server-stream, type: server_stream, send: [*two] }
      - { name: bidi-stream/half-duplex, type: half_duplex_bidi_stream, send: [*two, *more] }
      - { name: bidi-stream/full-duplex, type: full_duplex_bidi_stream, send: [{ <<: *two, fullDuplex: true }, *more] }
    name: ${name}
    streamType: ${type}
    timeoutMs: 200
    requestMessages: ${send}
    expectedResponse: { error: { code: deadline_exceeded } }
