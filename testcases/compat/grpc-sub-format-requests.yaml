name: gRPC Proto Sub-Format Requests
mode: server
subject: Content types
rule: "gRPC over HTTP/2, Content-Type: the suffix +proto may be given or left out"
relevantProtocols: [grpc]
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

testCases:
  - for:
      - { name: with-proto-sub-format, contentType: application/grpc+proto }
      - { name: without-proto-sub-format, contentType: application/grpc }
    name: ${name}
    streamType: unary
    requestMessages: [&message { responseDefinition: { responseData: { text: tide is rising } } }]
    rawRequest:
      verb: POST
      uri: /connectrpc.conformance.v1.ConformanceService/Unary
      headers: { content-type: "${contentType}", te: trailers }
      stream: { items: [{ payload: { binaryMessage: *message } }] }
