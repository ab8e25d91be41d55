name: Connect to HTTP Code Mapping
mode: server
subject: HTTP mapping
relevantProtocols: [connect]
axes: [none]

define:
  - &failing { responseDefinition: { error: { code: "${code}" } } }
  - &info { "@type": connectrpc.conformance.v1.ConformancePayload.RequestInfo }

testCases:
  - for:
      - { status: 400, code: invalid_argument, name: invalid-argument }
      - { status: 400, code: failed_precondition, name: failed-precondition-mapping }
      - { status: 400, code: out_of_range, name: out-of-range }
      - { status: 401, code: unauthenticated, name: unauthenticated }
      - { status: 403, code: permission_denied, name: permission-denied }
      - { status: 404, code: not_found, name: not-found }
      - { status: 409, code: already_exists, name: already-exists }
      - { status: 409, code: aborted, name: aborted }
      - { status: 429, code: resource_exhausted, name: resource-exhausted }
      - { status: 499, code: canceled, name: canceled }
      - { status: 500, code: unknown, name: unknown }
      - { status: 500, code: internal, name: internal }
      - { status: 500, code: data_loss, name: data-loss }
      - { status: 501, code: unimplemented, name: unimplemented }
      - { status: 503, code: unavailable, name: unavailable }
      - { status: 504, code: deadline_exceeded, name: deadline-exceeded }
    name: unary/${name}
    level: should
    rule: "Connect protocol, Unary-Response and Error Codes: a unary error has the HTTP status listed for its code"
    streamType: unary
    requestMessages: [*failing]
    expectedResponse:
      httpStatusCode: ${status}
      error: { code: "${code}", details: [{ <<: *info, requests: [*failing] }] }

  - for:
      - { name: client-stream/error, type: client_stream, code: already_exists }
      - { name: server-stream/error, type: server_stream, code: not_found }
      - { name: bidi-stream/half-duplex/stream-error, type: half_duplex_bidi_stream, code: aborted }
    name: ${name}-returns-success-http-code
    rule: &always200 "Connect protocol, Streaming-Response: a stream has HTTP status 200 even when it fails"
    streamType: ${type}
    requestMessages: [*failing]
    expectedResponse:
      httpStatusCode: 200
      error: { code: "${code}", details: [{ <<: *info, requests: [*failing] }] }

  - name: bidi-stream/full-duplex/stream-error-returns-success-http-code
    rule: *always200
    streamType: full_duplex_bidi_stream
    requestMessages: &duplex [{ responseDefinition: { error: { code: failed_precondition } }, fullDuplex: true }]
    expectedResponse:
      httpStatusCode: 200
      error: { code: failed_precondition, details: [{ <<: *info, requests: *duplex }] }
