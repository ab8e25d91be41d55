# What a cancel looks like to the handler. How many replies slip through ahead of it is a matter of timing, so the
# caller's side is left to parity.
name: Cancelled Handlers
subject: Cancellation
level: parity
axes: [none]

define:
  - &data { text: tide is rising }
  - &more { requestData: *data }
  - &one { responseDefinition: { responseData: *data } }
  # The handler is still at work when the cancel arrives, however late that is.
  - &drip { responseDefinition: { responseData: [{ for: 20, each: *data }], responseDelayMs: 100 } }
  - &told
    level: should
    rule: "gRPC guides, Cancellation: the server's library tells the handler that its call was cancelled"
    cancelled: true
  - &broken
    level: should
    rule: "gRPC over HTTP/2, Errors: a reset stream reaches the application as an error, not as the end of its input"
    inputEnd: failed

testCases:
  - name: unary/while-the-handler-works
    streamType: unary
    requestMessages: [{ responseDefinition: { responseData: *data, responseDelayMs: 1200 } }]
    cancel: { afterCloseSendMs: 200 }
    expectedJournal: *told

  - name: server-stream/between-replies
    streamType: server_stream
    requestMessages: [*drip]
    cancel: { afterNumResponses: 2 }
    expectedJournal: *told

  - name: half-duplex/between-replies
    streamType: half_duplex_bidi_stream
    requestMessages: [*drip, *more]
    cancel: { afterNumResponses: 1 }
    expectedJournal: *told

  # The pauses let the handler start before the cancel is sent. A program written for connectconformance half-closes
  # straight after this cancel, and either may arrive first. The stall, which is never reached, leaves those out.
  - name: client-stream/during-the-upload
    streamType: client_stream
    requestDelayMs: 100
    requestMessages: [*one, *more, *more]
    cancel: { beforeCloseSend: {} }
    readStall: { afterNumResponses: 1 }

  # In these two the client is between two requests when it gives up.
  - name: full-duplex/during-the-upload
    streamType: full_duplex_bidi_stream
    requestDelayMs: 200
    requestMessages: [{ fullDuplex: true, responseDefinition: { responseData: [*data, *data] } }, *more]
    cancel: { afterNumResponses: 1 }
    expectedJournal: *broken

  - name: client-stream/deadline-during-the-upload
    streamType: client_stream
    requestDelayMs: 400
    timeoutMs: 600
    statedTimeoutMs: 5000
    requestMessages: [*one, *more]
    expectedJournal: *broken

  - name: server-stream/not-cancelled
    level: must
    rule: "gRPC guides, Cancellation: only a caller, a deadline or a broken connection cancels a call"
    streamType: server_stream
    requestMessages: [{ responseDefinition: { responseData: [*data, *data], responseDelayMs: 30 } }]
    expectedJournal: { cancelled: false }
