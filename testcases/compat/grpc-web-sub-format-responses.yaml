name: gRPC-Web Proto Sub-Format Responses
mode: client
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
    requestMessages:
      - responseDefinition:
          rawResponse:
            headers: { content-type: "${contentType}" }
            stream:
              items:
                - payload: { binaryMessage: { payload: &payload { data: { text: tide is rising } } } }
                - { flags: 128, payload: { text: "grpc-status: 0\r\n" } }
    expectedResponse: { payloads: [*payload] }
