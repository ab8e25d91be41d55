name: Stream Lengths
subject: Streams
rule: "gRPC core concepts, RPC life cycle: a stream holds any number of messages, and keeps their order"
axes: [none]

define:
  - &half half_duplex_bidi_stream
  - &full full_duplex_bidi_stream

testCases:
  - name: client-stream/no-messages
    streamType: client_stream
    axes: [compression]
    expectedJournal: { handlerRan: true, inputEnd: clean }

  - name: half-duplex/no-messages
    streamType: *half
    expectedJournal: { handlerRan: true, inputEnd: clean }

  - name: client-stream/empty-messages
    streamType: client_stream
    axes: [codec, compression]
    requestMessages: [{}, { requestData: { text: between } }, {}, {}]

  - name: server-stream/empty-messages
    streamType: server_stream
    axes: [codec, compression]
    requestMessages: [{ responseDefinition: { responseData: ["", "", { text: between }, ""] } }]

  - name: server-stream/equal-messages
    streamType: server_stream
    requestMessages: [{ responseDefinition: { responseData: [{ for: 6, text: the same }] } }]

  - name: server-stream/long
    streamType: server_stream
    requestMessages: [{ responseDefinition: { responseData: [{ for: 300, text: "reply ${i}" }] } }]

  - name: client-stream/long
    streamType: client_stream
    requestMessages:
      - responseDefinition: { responseData: { text: counted } }
      - { for: 130, requestData: { text: "request ${i}" } }
    expectedJournal: { inputEnd: clean }

  - name: half-duplex/long
    streamType: *half
    axes: [compression]
    requestMessages:
      - responseDefinition: { responseData: [{ for: 20, text: "reply ${i}" }] }
      - { for: 20, requestData: { text: "request ${i}" } }

  - name: full-duplex/long
    streamType: *full
    requestMessages:
      - fullDuplex: true
        responseDefinition: { responseData: [{ for: 20, text: "reply ${i}" }] }
      - { for: 19, requestData: { text: "request ${i}" } }

  - name: server-stream/error-after-many
    streamType: server_stream
    requestMessages:
      - responseDefinition:
          responseData: [{ for: 40, text: "reply ${i}" }]
          error: { code: data_loss, message: the log ends here }

  # The handler offers 64 MiB. How much of it fits in the buffers on the way varies, so only a bound is judged.
  # It is noise, since a server may compress for any client that accepts it. Every other reply fills a 64 KiB write buffer
  # by itself, so that the cancel finds the handler in the same state however far the window had opened.
  - name: server-stream/back-pressure
    level: parity
    streamType: server_stream
    requestMessages: [{ responseDefinition: { responseData: [{ noise: 64Ki }, { text: short }] } }]
    repeatResponses: 1024
    readStall: { afterNumResponses: 1, durationMs: 1500 }
    cancel: { afterNumResponses: 1 }
    expectedJournal:
      level: should
      rule: "gRPC guides, Flow Control: a sender waits for a receiver that has stopped reading"
      maxResponsesSent: 1024
