# A client may leave the query uncompressed. If it does compress it, the server has to be able to read it.
name: Compressed GET Requests
mode: client
subject: GET
rule: "Connect protocol, Unary-Get-Request: a compressed message is base64, and the query names its compression"
relevantProtocols: [connect]
relevantCompressions: [gzip]
reliesOnConnectGet: true
axes: [codec]

testCases:
  - name: message
    service: connectrpc.conformance.v1.ConformanceService
    method: IdempotentUnary
    streamType: unary
    useGetHttpMethod: true
    requestMessages: [{ requestData: { repeat: "low tide, ", times: 120 } }]
