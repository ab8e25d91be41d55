# The client breaks off by itself, so only a server that keeps a journal can fail these.
name: Broken Uploads
mode: server
subject: Cancellation
level: parity
axes: [none]

define:
  - &data { text: tide is rising }
  - &breaks
    - { how: reset, kind: reset, code: 2, versions: [2] }
    - { how: lost-connection, kind: disconnect, code: 0, versions: [] }

testCases:
  - for: *breaks
    name: client-stream/${how}
    httpVersions: ${versions}
    streamType: client_stream
    requestMessages: [{ responseDefinition: { responseData: *data } }, { requestData: *data }]
    clientScript: { body: { cut: { afterMessages: 1, kind: "${kind}", http2Code: "${code}", delayMs: 200 } } }
    expectedJournal:
      level: should
      rule: "gRPC over HTTP/2, Errors and Connection failure: the application gets an error, not the end of its input"
      inputEnd: failed

  # The four bytes that are sent are a whole field, so they decode. No length prefix shows that more was to come.
  - for: *breaks
    name: unary/${how}
    protocols: [connect]
    httpVersions: ${versions}
    streamType: unary
    requestMessages: [{ responseDefinition: { responseData: "" }, requestData: *data }]
    clientScript: { body: { cut: { afterBytes: 4, kind: "${kind}", http2Code: "${code}", delayMs: 50 } } }
    expectedJournal:
      level: must
      rule: "RFC 9110 section 6.1: a message is complete only when all that its framing calls for has arrived"
      handlerRan: false
