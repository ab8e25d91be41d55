name: Connect Empty Responses
mode: client
subject: Framing
rule: "Connect protocol, Bare-Message and Enveloped-Message: zero bytes are still a message"
relevantProtocols: [connect]
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

define:
  - &stream
    headers: { content-type: application/connect+proto, x-berth: quay }
    stream:
      items:
        - payload: { text: "" }
        - { flags: 2, payload: { text: '{"metadata": {"x-cargo": ["salt"]}}' } }

testCases:
  - for:
      - kind: unary
        type: unary
        response:
          headers: { content-type: application/proto, x-berth: quay, trailer-x-cargo: salt }
          unary: { text: "" }
      - { kind: client-stream, type: client_stream, response: *stream }
      - { kind: server-stream, type: server_stream, response: *stream }
      - { kind: bidi-stream/half-duplex, type: half_duplex_bidi_stream, response: *stream }
    name: ${kind}/empty-response
    streamType: ${type}
    requestMessages: [{ responseDefinition: { rawResponse: "${response}" } }]
    expectedResponse:
      responseHeaders: { x-berth: quay }
      payloads: [{}]
      responseTrailers: { x-cargo: salt }
