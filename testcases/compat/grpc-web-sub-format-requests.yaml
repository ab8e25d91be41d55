name: gRPC-Web Proto Sub-Format Requests
mode: server
subject: Content types
rule: "gRPC-Web, Content-Type: the suffix +proto may be given or left out"
relevantProtocols: [grpc-web]
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

testCases:
  - for:
      - { name: with-proto-sub-format, contentType: application/grpc-web+proto }
      - { name: without-proto-sub-format, contentType: application/grpc-web }
    name: ${name}
    streamType: unary
    requestMessages: [&message { responseDefinition: { responseData: { text: tide is rising } } }]
    rawRequest:
      verb: POST
      uri: /connectrpc.conformance.v1.ConformanceService/Unary
      headers: { content-type: "${contentType}" }
      stream: { items: [{ payload: { binaryMessage: *message } }] }
