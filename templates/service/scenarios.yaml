# Each scenario is played on every transport, and all that the caller and the handler see has to agree.
name: First

scenarios:
  - name: data comes back
    steps:
      - call: Unary
        request: { requestData: aGVsbG8= } # bytes are base64, as in protobuf JSON
        expect: { reply: { payload: { data: aGVsbG8= } } }

  - name: an empty request is refused
    steps:
      - call: Unary
        request: {}
        expect: { code: invalid_argument }
