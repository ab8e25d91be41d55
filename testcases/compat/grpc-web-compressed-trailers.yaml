name: gRPC-Web Compressed Trailers
mode: client
subject: Compression
relevantProtocols: [grpc-web]
relevantCodecs: [proto]
relevantCompressions: [gzip]
axes: [none]

testCases:
  - name: trailers-in-body/compressed
    rule: "gRPC-Web, Message framing: the flags 0x81 mark a compressed trailer frame"
    streamType: unary
    requestMessages:
      - responseDefinition:
          rawResponse:
            headers: { content-type: application/grpc-web, grpc-encoding: gzip, x-berth: quay }
            stream:
              items:
                - flags: 0x81
                  payload: { compression: gzip, text: "grpc-status: 9\r\ngrpc-message: aground\r\nx-cargo: salt\r\n" }
    expectedResponse:
      responseHeaders: { x-berth: quay }
      error: { code: failed_precondition, message: aground }
      responseTrailers: { x-cargo: salt }
