name: Unexpected Responses
mode: client
subject: HTTP mapping
rule: "HTTP to gRPC Status Code Mapping, and Connect protocol, HTTP to Error Code: a status not listed gives unknown"
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

testCases:
  - for:
      - { name: unmapped-http-status-code, status: 418, codeLevel: must }
      # HTTP has no status above 599, so the HTTP stack may refuse the response before any table is consulted.
      - { name: nonexistent-http-status-code, status: 800, codeLevel: should }
    name: ${name}
    codeLevel: ${codeLevel}
    streamType: unary
    requestMessages: [{ responseDefinition: { rawResponse: { statusCode: "${status}" } } }]
    expectedResponse: { error: { code: unknown } }
