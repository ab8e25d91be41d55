name: gRPC-Web Empty Responses
mode: client
subject: Framing
rule: "gRPC over HTTP/2, Length-Prefixed-Message: zero bytes are still a message"
relevantProtocols: [grpc-web]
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
            headers: { content-type: application/grpc-web+proto, x-berth: quay }
            stream:
              items:
                - payload: { text: "" }
                - { flags: 128, payload: { text: "grpc-status: 0\r\nx-cargo: salt\r\n" } }
    expectedResponse:
      responseHeaders: { x-berth: quay }
      payloads: [{}]
      responseTrailers: { x-cargo: salt }
