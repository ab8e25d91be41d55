name: Connect with GET
subject: GET
rule: "Connect protocol, Unary-Get-Request: a method without side effects may be called with its message in the query"
relevantProtocols: [connect]
relevantCodecs: [proto, json]
relevantCompressions: [identity]
reliesOnConnectGet: true
axes: [codec]

testCases:
  - name: success
    service: connectrpc.conformance.v1.ConformanceService
    method: IdempotentUnary
    streamType: unary
    useGetHttpMethod: true
    requestHeaders: { X-Harbour-Route: [North1, South2] }
    requestMessages:
      - responseDefinition:
          responseHeaders: { x-berth: quay }
          responseData: { text: tide is rising }
          responseTrailers: { x-cargo: salt }
