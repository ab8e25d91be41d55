name: Deadline Values
subject: Deadlines
rule: "gRPC over HTTP/2 and Connect protocol, Timeout: the handler is given the caller's timeout"
axes: [none]

define:
  - &data { text: tide is rising }
  - &one { responseDefinition: { responseData: *data } }

testCases:
  # gRPC allows eight digits, so each of these is at or just past the end of one unit's range.
  - for:
      - { ms: 9876, level: must }
      - { ms: 99999, level: must }
      - { ms: 100001, level: must }
      - { ms: 3600000, level: must }
      # Connect lets a server clamp a timeout to a maximum of its own.
      - { ms: 99999999, level: should }
      - { ms: 200000000, level: should }
      - { ms: 2147483000, level: should }
      # Too long for a signed 32-bit timer.
      - { ms: 4000000000, level: should }
    name: unary/${ms}-ms
    level: ${level}
    streamType: unary
    timeoutMs: ${ms}
    # The pause gives a timer that has overflowed the time to fire, even in a busy process.
    requestMessages: [{ responseDefinition: { responseData: *data, responseDelayMs: 400 } }]
    expectedJournal: { cancelled: false }

  - for:
      - { kind: client-stream, type: client_stream, send: *one }
      - { kind: server-stream, type: server_stream, send: { responseDefinition: { responseData: [*data, *data] } } }
    name: ${kind}/met
    streamType: ${type}
    timeoutMs: 45000
    requestMessages: ["${send}"]
    expectedJournal: { cancelled: false }

  # The pause is well past one second, which is the least that grpc-web's own timer waits.
  - name: unary/handler-is-told
    rule: "gRPC over HTTP/2, Client Cancellation: a deadline that passes cancels the call on both sides"
    streamType: unary
    timeoutMs: 300
    requestMessages: [{ responseDefinition: { responseData: *data, responseDelayMs: 1600 } }]
    expectedResponse: { error: { code: deadline_exceeded } }
    expectedJournal: { level: should, cancelled: true }

  # Each reply is in time, and the call is not.
  - name: server-stream/covers-the-whole-call
    rule: "gRPC status codes: a deadline that expires before the server's status gives deadline_exceeded"
    streamType: server_stream
    timeoutMs: 900
    requestMessages: [&slow { responseDefinition: { responseData: [*data, *data, *data], responseDelayMs: 600 } }]
    expectedResponse:
      payloads: [{ data: *data, requestInfo: { timeoutMs: 900, requests: [*slow] } }]
      error: { code: deadline_exceeded }
