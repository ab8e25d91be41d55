name: Server Deadlines
mode: server
subject: Deadlines
axes: [none]

define:
  - &data { text: tide is rising }
  - &grpc { protocols: [grpc, grpc-web], family: grpc }
  - &connect { protocols: [connect], family: connect }

testCases:
  - for:
      - { <<: *grpc, header: 2H, ms: 7200000 }
      - { <<: *grpc, header: 3M, ms: 180000 }
      - { <<: *grpc, header: 40S, ms: 40000 }
      - { <<: *grpc, header: 45000m, ms: 45000 }
      - { <<: *grpc, header: 99999999u, ms: 99999 }
      - { <<: *grpc, header: 00000070S, ms: 70000 }
      - { <<: *connect, header: "0000070000", ms: 70000 }
    name: ${family}/read/${header}
    rule: "gRPC over HTTP/2 and Connect protocol, Timeout: the value is a decimal number, in gRPC with one of six units"
    protocols: ${protocols}
    streamType: unary
    timeoutMs: ${ms}
    clientScript: { timeoutHeader: "${header}" }
    requestMessages: [{ responseDefinition: { responseData: *data } }]

  # A server may clamp these, so only the call's success is judged. With no reply, no timeout is echoed.
  - for:
      - { <<: *grpc, header: 99999999H }
      - { <<: *grpc, header: 99999999M }
      - { <<: *grpc, header: 99999999S }
      - { <<: *connect, header: "9999999999" }
    name: ${family}/longest/${header}
    level: should
    rule: "gRPC over HTTP/2 and Connect protocol, Timeout: the longest value that the grammar allows has not expired"
    protocols: ${protocols}
    streamType: half_duplex_bidi_stream
    requestDelayMs: 400
    clientScript: { timeoutHeader: "${header}" }
    requestMessages: [{}]
    expectedJournal: { cancelled: false }

  # The client sends the timeout and then waits.
  - for:
      - { <<: *grpc, kind: unary, header: 99999999n, replies: *data }
      - { <<: *grpc, kind: server-stream, header: 100000u, replies: [*data] }
      - { <<: *connect, kind: unary, header: "100", replies: *data }
      - { <<: *connect, kind: server-stream, header: "100", replies: [*data] }
    name: ${family}/enforced/${kind}
    level: should
    rule: "gRPC over HTTP/2, Client Cancellation, and Connect protocol, Timeout: a server ends a call at its deadline"
    protocols: ${protocols}
    streamType: ${kind}
    timeoutMs: 100
    clientScript: { timeoutHeader: "${header}", ignoreDeadline: true }
    requestMessages: [{ responseDefinition: { responseData: "${replies}", responseDelayMs: 900 } }]
    expectedResponse: { error: { code: deadline_exceeded } }
    expectedJournal: { cancelled: true }

  - for:
      - { <<: *grpc, what: no-unit, header: "30000" }
      - { <<: *grpc, what: no-number, header: S }
      - { <<: *grpc, what: unknown-unit, header: 30s }
      - { <<: *grpc, what: two-units, header: 30000mS }
      - { <<: *grpc, what: fraction, header: 30.5S }
      - { <<: *grpc, what: negative, header: -30S }
      - { <<: *grpc, what: nine-digits, header: 123456789m }
      - { <<: *connect, what: unit, header: 30000m }
      - { <<: *connect, what: no-number, header: soon }
      - { <<: *connect, what: fraction, header: "30000.5" }
      - { <<: *connect, what: hexadecimal, header: "0x7530" }
      - { <<: *connect, what: negative, header: "-30000" }
      - { <<: *connect, what: eleven-digits, header: "10000000000" }
    name: ${family}/malformed/${what}
    level: should
    rule: "gRPC over HTTP/2 and Connect protocol, Timeout: a value outside the grammar is refused, not guessed at"
    protocols: ${protocols}
    streamType: unary
    clientScript: { timeoutHeader: "${header}", ownConnection: true }
    requestMessages: [{ responseDefinition: { responseData: *data } }]
    expectedResponse: { error: { code: invalid_argument } }
    codeLevel: parity

  # Connect's streams have a handler of their own in most libraries.
  - name: connect/malformed/on-a-stream
    level: should
    rule: "Connect protocol, Timeout: a value outside the grammar is refused, not guessed at"
    protocols: [connect]
    streamType: server_stream
    clientScript: { timeoutHeader: soon, ownConnection: true }
    requestMessages: [{ responseDefinition: { responseData: [*data] } }]
    expectedResponse: { error: { code: invalid_argument } }
    codeLevel: parity
