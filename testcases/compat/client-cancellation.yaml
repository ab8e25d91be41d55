name: Client Cancellation
mode: client
subject: Cancellation
rule: "gRPC status codes and Connect protocol, Error Codes: a call that its caller gives up ends as canceled"
axes: [none]

define:
  - &data { text: tide is rising }
  - &metadata { responseHeaders: { x-berth: quay }, responseTrailers: { x-cargo: salt } }
  - &more { requestData: *data }
  # A slow script keeps the next reply from overtaking the cancel.
  - &slow { responseDelayMs: 200 }
  - &one { responseDefinition: { <<: *metadata, responseData: *data } }
  - &slowOne { responseDefinition: { <<: [*slow, *metadata], responseData: *data } }
  - &two { responseDefinition: { responseData: [*data, *data] } }
  - &slowTwo { responseDefinition: { <<: *slow, responseData: [*data, *data] } }
  - &half half_duplex_bidi_stream
  - &before { when: before-close-send, cancel: { beforeCloseSend: {} } }
  - &after { when: after-close-send, cancel: { afterCloseSendMs: 5 } }

testCases:
  # Cancelled before any reply.
  - for:
      - { <<: *after, kind: unary, type: unary, send: [*slowOne] }
      - { <<: *before, kind: client-stream, type: client_stream, send: [*one, *more] }
      - { <<: *after, kind: client-stream, type: client_stream, send: [*slowOne, *more] }
      - { <<: *before, kind: bidi-stream/half-duplex, type: *half, send: [*two, *more] }
      - { <<: *after, kind: bidi-stream/half-duplex, type: *half, send: [*slowTwo, *more] }
      - <<: *after
        kind: server-stream
        type: server_stream
        send: [{ responseDefinition: { <<: [*slow, *metadata], responseData: [*data, *data] } }]
    name: ${kind}/cancel-${when}
    streamType: ${type}
    requestMessages: ${send}
    cancel: ${cancel}
    expectedResponse: { error: { code: canceled } }

  # Cancelled between two replies. `seen` is what the handler has read when it sends the first.
  - for:
      - { kind: server-stream, type: server_stream, send: [*slowTwo], seen: [*slowTwo] }
      - { kind: bidi-stream/half-duplex, type: *half, send: [*slowTwo, *more], seen: [*slowTwo, *more] }
      - kind: bidi-stream/full-duplex
        type: full_duplex_bidi_stream
        send: [&slowDuplex { <<: *slowTwo, fullDuplex: true }, *more]
        seen: [*slowDuplex]
    name: ${kind}/cancel-after-responses
    streamType: ${type}
    requestMessages: ${send}
    cancel: { afterNumResponses: 1 }
    expectedResponse:
      payloads: [{ data: *data, requestInfo: { requests: "${seen}" } }]
      error: { code: canceled }

  # In full duplex both requests have had their reply by the time of the half-close.
  - for:
      - { <<: *before, script: { responseData: [*data, *data] } }
      - { <<: *after, script: { <<: *slow, responseData: [*data, *data, *data] } }
    name: bidi-stream/full-duplex/cancel-${when}
    streamType: full_duplex_bidi_stream
    requestMessages: [&first { responseDefinition: "${script}", fullDuplex: true }, *more]
    cancel: ${cancel}
    expectedResponse:
      payloads:
        - { data: *data, requestInfo: { requests: [*first] } }
        - { data: *data, requestInfo: { requests: [*more] } }
      error: { code: canceled }
