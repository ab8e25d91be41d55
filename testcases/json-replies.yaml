name: JSON Replies
mode: client
subject: Framing
relevantProtocols: [grpc, grpc-web]
relevantCodecs: [json]
relevantCompressions: [identity]
axes: [none]

testCases:
  - for:
      - protocol: grpc
        response:
          headers: { content-type: application/grpc+json }
          stream: { items: [&broken { payload: { text: '{"payload":{' } }] }
          trailers: { grpc-status: 0 }
      - protocol: grpc-web
        response:
          headers: { content-type: application/grpc-web+json }
          stream: { items: [*broken, { flags: 128, payload: { text: "grpc-status: 0\r\n" } }] }
    name: ${protocol}/undecodable
    rule: "gRPC status codes, codes made by libraries: a reply that cannot be parsed gives internal"
    protocols: ["${protocol}"]
    streamType: server_stream
    requestMessages: [{ responseDefinition: { rawResponse: "${response}" } }]
    expectedResponse: { error: { code: internal } }
    codeLevel: should
