name: Server Empty Requests
mode: server
subject: Framing
rule: "gRPC over HTTP/2, Length-Prefixed-Message, and Connect protocol, Bare-Message: zero bytes are still a message"
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

testCases:
  - for:
      - { kind: unary, type: unary }
      - { kind: client-stream, type: client_stream }
      - { kind: server-stream, type: server_stream }
      - { kind: bidi-stream/half-duplex, type: half_duplex_bidi_stream }
    name: ${kind}/empty-request
    streamType: ${type}
    requestHeaders: { X-Harbour-Route: [North1, South2] }
    requestMessages: [{}]
