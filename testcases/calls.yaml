name: Call Shapes
subject: Calls
rule: "gRPC core concepts, RPC life cycle: every message arrives whole, once and in order"
axes: [none]

define:
  - &half half_duplex_bidi_stream
  - &full full_duplex_bidi_stream
  - &every-byte
    hex: >-
      000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f
      303132333435363738393a3b3c3d3e3f404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f
      606162636465666768696a6b6c6d6e6f707172737475767778797a7b7c7d7e7f808182838485868788898a8b8c8d8e8f
      909192939495969798999a9b9c9d9e9fa0a1a2a3a4a5a6a7a8a9aaabacadaeafb0b1b2b3b4b5b6b7b8b9babbbcbdbebf
      c0c1c2c3c4c5c6c7c8c9cacbcccdcecfd0d1d2d3d4d5d6d7d8d9dadbdcdddedfe0e1e2e3e4e5e6e7e8e9eaebecedeeef
      f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff

testCases:
  - name: unary/every-byte
    streamType: unary
    axes: [codec, compression]
    requestMessages: [{ requestData: *every-byte, responseDefinition: { responseData: *every-byte } }]

  # A parser that searches for the end of a stream, in place of counting bytes, finds it in these.
  - name: server-stream/data-that-looks-like-framing
    streamType: server_stream
    requestMessages:
      - responseDefinition:
          responseData:
            - { hex: 02 00000002 7b7d }
            - { hex: 80 00000010 677270632d7374617475733a20330d0a }
            - { text: "0\r\n\r\n" }
            - { text: the last }

  # The sizes at which a length needs another byte, or a message another HTTP/2 frame or window.
  - for:
      - { size: 256 }
      - { size: 16384 }
      - { size: 65536 }
    name: unary/${size}-bytes
    streamType: unary
    requestMessages: [{ responseDefinition: { responseData: { repeat: x, times: "${size}" } } }]

  - name: unary/large-and-compressible
    streamType: unary
    axes: [compression]
    requestMessages: [{ responseDefinition: { responseData: { repeat: "low tide, ", times: 12000 } } }]

  - name: server-stream/large-among-small
    streamType: server_stream
    requestMessages:
      - responseDefinition: { responseData: [{ text: a }, { repeat: "0123456789", times: 7000 }, { text: b }] }

  # Together they pass the server's limit, which is on each message.
  - name: client-stream/large-among-small
    streamType: client_stream
    requestMessages:
      - responseDefinition: { responseData: { text: stowed } }
      - { requestData: { repeat: abc, times: 40000 } }
      - { requestData: { text: between } }
      - { requestData: { repeat: xyz, times: 40000 } }

  - name: unary/no-such-handler
    rule: "gRPC status codes, codes made by libraries: a method that the server lacks gives unimplemented"
    streamType: unary
    service: connectrpc.conformance.v1.ConformanceService
    method: Unimplemented
    axes: [codec]
    requestMessages: [{}]
    expectedResponse: { error: { code: unimplemented } }

  - name: full-duplex/more-replies-than-requests
    streamType: *full
    requestMessages:
      - fullDuplex: true
        responseDefinition: { responseData: [{ for: 5, text: "reply ${i}" }] }
      - { requestData: { text: second } }

  - name: half-duplex/more-requests-than-replies
    streamType: *half
    requestMessages:
      - responseDefinition: { responseData: [{ text: the only reply }] }
      - { for: 5, requestData: { text: "request ${i}" } }
