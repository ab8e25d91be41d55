name: First
rule: what the handler sends reaches the caller

testCases:
  - name: reply
    streamType: unary
    requestHeaders: { x-tenant: red }
    requestMessages:
      - responseDefinition:
          responseData: { text: hello }
          responseTrailers: { x-cost: "1" }

  - name: error
    streamType: unary
    requestMessages:
      - responseDefinition:
          error: { code: not_found, message: no such order }
