name: GET Calls
subject: GET
rule: "Connect protocol, Unary-Get-Request: a call by GET is the same call, with its message in the query"
relevantProtocols: [connect]
relevantCompressions: [identity]
reliesOnConnectGet: true
axes: [codec]

define:
  - &get
    service: connectrpc.conformance.v1.ConformanceService
    method: IdempotentUnary
    streamType: unary
    useGetHttpMethod: true

testCases:
  - for:
      - { what: empty-message, send: {} }
      # At one of its three offsets, the base64 of these bytes has the characters that differ in a URL.
      - { what: url-unsafe-bytes, send: { requestData: { hex: fbefbe ffffff 00 fbefbe ffffff 00 fbefbe ffffff } } }
      - { what: long-message, send: { requestData: { repeat: x, times: 1500 } } }
      - what: error-with-query-characters
        send:
          responseDefinition:
            error: { code: not_found, message: "a&b=c+d #e ?f %41 \u6e2f" }
            responseTrailers: { x-last: salt }
    <<: *get
    name: ${what}
    requestMessages: ["${send}"]

  - <<: *get
    name: timeout
    axes: [none]
    timeoutMs: 45000
    requestMessages: [{}]
