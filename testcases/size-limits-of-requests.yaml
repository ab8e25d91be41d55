name: Request Size Limit
mode: server
subject: Size limits
rule: "gRPC status codes, codes made by libraries: a message larger than the limit gives resource_exhausted"
relevantCodecs: [proto]
reliesOnMessageReceiveLimit: true
axes: [none]

define:
  - &one { responseDefinition: { responseData: { text: tide is rising } } }
  - &over { sizeRelativeToLimit: 1 }
  - &refused { error: { code: resource_exhausted } }
  - &connect { protocol: connect, headers: { content-type: application/connect+proto, connect-protocol-version: 1 } }
  - &grpc { protocol: grpc, headers: { content-type: application/grpc, te: trailers } }
  - &web { protocol: grpc-web, headers: { content-type: application/grpc-web } }
  - &upload { verb: POST, uri: /connectrpc.conformance.v1.ConformanceService/ClientStream, headers: "${headers}" }

testCases:
  - name: unary/one-byte-over
    streamType: unary
    axes: [compression]
    requestMessages: [*one]
    expandRequests: [*over]
    expectedResponse: *refused

  - name: client-stream/one-byte-over
    streamType: client_stream
    axes: [compression]
    requestMessages: [*one, {}]
    expandRequests: [{}, *over]
    expectedResponse: *refused

  # Read as a signed number, the length is negative. The body is short as well, which is as good a reason to refuse.
  - for: [*connect, *grpc, *web]
    name: ${protocol}/declares-4-GiB
    protocols: ["${protocol}"]
    streamType: client_stream
    clientScript: { ownConnection: true }
    rawRequest: { <<: *upload, stream: { items: [{ length: 0xffffffff, payload: { binary: { hex: 1200 } } }] } }
    expectedResponse: *refused
    codeLevel: should
    otherAllowedErrorCodes: [internal, invalid_argument]
