# A client is free to leave a short query uncompressed, so these are for servers alone.
name: Compressed GET
mode: server
subject: GET
relevantProtocols: [connect]
relevantCompressions: [gzip]
reliesOnConnectGet: true
axes: [codec]

define:
  - &method { service: connectrpc.conformance.v1.ConformanceService, method: IdempotentUnary, streamType: unary }

testCases:
  - <<: *method
    name: message
    rule: "Connect protocol, Unary-Get-Request: the message may be compressed, as the query says"
    useGetHttpMethod: true
    requestMessages: [{ requestData: { repeat: "low tide, ", times: 100 } }]

  - <<: *method
    name: empty-message
    rule: "Connect protocol, Unary-Get-Request: servers must not attempt to decompress a message of no bytes"
    # No bytes are a message in protobuf, and none in JSON.
    codecs: [proto]
    requestMessages: [{}]
    rawRequest:
      verb: GET
      uri: /connectrpc.conformance.v1.ConformanceService/IdempotentUnary?connect=v1&base64=1&compression=gzip&encoding=proto&message=
