name: Unexpected Requests
mode: server
subject: Content types
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

testCases:
  - name: unexpected-content-type
    level: should
    rule: "gRPC over HTTP/2, Content-Type, and Connect protocol, Streaming-Request: a foreign content type gets HTTP 415"
    streamType: unary
    requestMessages: [{}]
    rawRequest:
      verb: POST
      uri: /connectrpc.conformance.v1.ConformanceService/Unary
      headers: { content-type: image/png }
      unary: { binary: { hex: 89 50 4e 47 0d 0a } }
    expectedResponse: { httpStatusCode: 415, error: { code: unknown } }
