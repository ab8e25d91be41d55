name: Deadline Propagation
subject: Deadlines
rule: "gRPC over HTTP/2 and Connect protocol, Timeout: the caller's timeout travels with the request to the handler"
axes: [none]

define:
  - &data { text: tide is rising }
  - &one { responseDefinition: { responseData: *data } }
  - &two { responseDefinition: { responseData: [*data, *data] } }
  - &more { requestData: *data }

testCases:
  - for:
      - { kind: unary, type: unary, send: [*one] }
      - { kind: client-stream, type: client_stream, send: [*one, *more] }
      - { kind: server-stream, type: server_stream, send: [*two] }
      - { kind: bidi-stream/full-duplex, type: full_duplex_bidi_stream, send: [{ <<: *two, fullDuplex: true }, *more] }
    name: ${kind}/success
    streamType: ${type}
    timeoutMs: 2000
    requestMessages: ${send}
