# What a proxy answers when it cannot reach the server.
name: Proxy Responses
mode: client
subject: HTTP mapping
rule: "HTTP to gRPC Status Code Mapping, and Connect protocol, HTTP to Error Code: with no RPC status, HTTP's decides"
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

testCases:
  - for:
      - { kind: unary, status: 404, code: unimplemented }
      - { kind: unary, status: 500, code: unknown }
      - { kind: client-stream, status: 401, code: unauthenticated }
      - { kind: server-stream, status: 503, code: unavailable }
    name: ${kind}/${status}-with-a-page
    streamType: ${kind}
    requestMessages:
      - responseDefinition:
          rawResponse:
            statusCode: ${status}
            headers: { content-type: text/html }
            unary: { text: "<html>The harbour cannot be reached.</html>" }
    expectedResponse: { error: { code: "${code}" } }

  # Only a unary Connect call reads its error from JSON, and this has no code for it to find.
  - for:
      - { kind: unary, status: 429 }
      - { kind: server-stream, status: 503 }
    name: ${kind}/${status}-with-json
    streamType: ${kind}
    requestMessages:
      - responseDefinition:
          rawResponse:
            statusCode: ${status}
            headers: { content-type: application/json }
            unary: { text: '{"title":"The harbour cannot be reached."}' }
    expectedResponse: { error: { code: unavailable } }
