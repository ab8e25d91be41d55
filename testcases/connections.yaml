# Each call is made twice, and between the two the server parts from the client. The second is judged.
name: Later Calls
mode: client
subject: HTTP/2
axes: [none]

define:
  - &call
    streamType: unary
    requestMessages: [{ responseDefinition: { responseData: { text: tide is rising } } }]

testCases:
  - <<: *call
    name: after-the-connection-closed
    level: should
    rule: "RFC 9112 section 9.5, and gRPC Connectivity Semantics: a client that loses an idle connection opens another"
    serverScript: { parting: disconnect }

  - for:
      - { when: while-idle, during: false }
      - { when: during-a-call, during: true }
    <<: *call
    name: after-a-goaway-${when}
    rule: "RFC 9113 section 6.8: after GOAWAY a client opens no stream on that connection, and may use a new one"
    httpVersions: [2]
    serverScript: { parting: goaway, gracefulGoaway: "${during}" }

  # Only gRPC names a code.
  - for:
      - { protocol: grpc, binding: should }
      - { protocol: grpc-web, binding: parity }
      - { protocol: connect, binding: parity }
    <<: *call
    name: ${protocol}/after-the-server-stopped
    rule: "gRPC status codes, and gRPC Wait for Ready: a call to a server that cannot be reached gives unavailable"
    protocols: ["${protocol}"]
    serverScript: { parting: shutdown }
    expectedResponse: { error: { code: unavailable } }
    codeLevel: ${binding}
