name: Request Delivery
mode: client
subject: Streams
rule: "gRPC core concepts, Client streaming RPC: a server reads requests as they are sent, not when the upload ends"
axes: [none]

testCases:
  - name: client-stream/one-by-one
    streamType: client_stream
    requestDelayMs: &gap 100
    requestMessages: [{ for: 3, requestData: { text: "request ${i}" } }]
    serverScript: { expectRequestGapMs: *gap }
