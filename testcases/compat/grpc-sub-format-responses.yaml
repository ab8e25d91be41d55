name: gRPC Proto Sub-Format Responses
mode: client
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
    requestMessages:
      - responseDefinition:
          rawResponse:
            headers: { content-type: "${contentType}" }
            stream:
              items:
                - payload: { binaryMessage: { payload: &payload { data: { text: tide is rising } } } }
            trailers: { grpc-status: 0 }
    expectedResponse: { payloads: [*payload] }
