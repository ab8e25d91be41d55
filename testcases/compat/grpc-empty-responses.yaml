name: gRPC Empty Responses
mode: client
subject: Framing
rule: "gRPC over HTTP/2, Length-Prefixed-Message: zero bytes are still a message"
relevantProtocols: [grpc]
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

testCases:
  - for:
      - { kind: unary, type: unary }
      - { kind: client-stream, type: client_stream }
      - { kind: server-stream, type: server_stream }
      - { kind: bidi-stream/half-duplex, type: half_duplex_bidi_stream }
    name: ${kind}/empty-response
    streamType: ${type}
    requestMessages:
      - responseDefinition:
          rawResponse:
            headers: { content-type: application/grpc+proto, x-berth: quay }
            stream: { items: [{ payload: { text: "" } }] }
            trailers: { grpc-status: 0, x-cargo: salt }
    expectedResponse:
      responseHeaders: { x-berth: quay }
      payloads: [{}]
      responseTrailers: { x-cargo: salt }
