name: GET Queries
mode: server
subject: GET
relevantProtocols: [connect]
relevantCodecs: [proto]
relevantCompressions: [identity]
reliesOnConnectGet: true
axes: [none]

define:
  - &sent { requestData: { hex: fb ff fe } }
  - &get
    name: ${what}
    rule: "Connect protocol, Unary-Get-Request: ${rule}"
    service: connectrpc.conformance.v1.ConformanceService
    method: IdempotentUnary
    streamType: unary
    rawRequest: { verb: GET, uri: "/connectrpc.conformance.v1.ConformanceService/IdempotentUnary?${query}" }

testCases:
  - for:
      - what: any-order
        rule: servers must accept the parameters in any order
        query: message=EgP7__4&encoding=proto&base64=1&connect=v1
      - what: unknown-parameters
        rule: servers must allow unknown parameters
        query: tide=low&connect=v1&base64=1&encoding=proto&message=EgP7__4&messages=2
      - what: padded-base64
        rule: the message may have padding, percent-encoded
        query: connect=v1&base64=1&encoding=proto&message=EgP7__4%3D
      - what: identity-compression
        rule: identity is a compression that may be named
        query: connect=v1&base64=1&compression=identity&encoding=proto&message=EgP7__4
    <<: *get
    requestMessages: [*sent]

  - for:
      - what: base64-other-than-1
        rule: any other value of base64 is ignored
        query: connect=v1&base64=0&encoding=proto&message=%12%03a%2Bb
    <<: *get
    requestMessages: [{ requestData: { text: a+b } }]

  - for:
      - what: unknown-codec
        rule: a codec that the server lacks gets HTTP 415
        query: connect=v1&base64=1&encoding=morse&message=EgP7__4
    <<: *get
    expectedResponse: { httpStatusCode: 415, error: { code: unknown } }

  - for:
      - what: unknown-compression
        rule: a compression that the server lacks is refused, best with unimplemented
        query: connect=v1&base64=1&compression=knot&encoding=proto&message=EgP7__4
    <<: *get
    codeLevel: should
    expectedResponse: { error: { code: unimplemented } }

  - for:
      - what: no-message
        rule: the query has a message
        query: connect=v1&base64=1&encoding=proto
    <<: *get
    level: should
    codeLevel: parity
    expectedResponse: { error: { code: invalid_argument } }

  - name: method-with-side-effects
    rule: "Connect protocol, Unary-Get-Request: GET is only for methods that have no side effects"
    streamType: unary
    rawRequest:
      verb: GET
      uri: /connectrpc.conformance.v1.ConformanceService/Unary?connect=v1&base64=1&encoding=proto&message=EgP7__4
    codeLevel: parity
    expectedResponse: { error: { code: unknown } }
    expectedJournal: { handlerRan: false }

  - name: post-is-still-served
    rule: "Connect protocol, Unary-Request: any unary method may be called with POST"
    service: connectrpc.conformance.v1.ConformanceService
    method: IdempotentUnary
    streamType: unary
    requestMessages: [*sent]
