# The server keeps its next reply back until it hears of the cancel, so nothing here depends on a race.
name: Cancel Notices
mode: client
subject: Cancellation
rule: "gRPC over HTTP/2, Client Cancellation: a client that gives up a call tells the server, and fails the call"
axes: [none]

define:
  - &data { text: tide is rising }
  - &one { responseDefinition: { responseData: *data } }
  - &two { responseDefinition: { responseData: [*data, *data] } }

testCases:
  - for:
      - { kind: unary, send: *one }
      - { kind: client-stream, send: *one }
      - { kind: server-stream, send: *two }
    name: ${kind}/while-waiting
    streamType: ${kind}
    requestMessages: ["${send}"]
    cancel: { afterCloseSendMs: 200 }
    serverScript: { hold: { until: cancel } }
    expectedResponse: { error: { code: canceled } }

  - for:
      - { kind: unary, send: *one }
      - { kind: server-stream, send: *two }
    name: ${kind}/at-the-deadline
    streamType: ${kind}
    timeoutMs: 250
    requestMessages: ["${send}"]
    serverScript: { hold: { until: cancel } }
    expectedResponse: { error: { code: deadline_exceeded } }

  # A client that waits for the whole stream before it shows a reply never gets as far as the cancel.
  - name: server-stream/after-a-reply
    streamType: server_stream
    requestMessages: [*two]
    cancel: { afterNumResponses: 1 }
    serverScript: { hold: { afterMessages: 1, until: cancel } }
    expectedResponse:
      payloads: [{ data: *data, requestInfo: { requests: [*two] } }]
      error: { code: canceled }
