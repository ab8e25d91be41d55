name: Response Framing
mode: client
subject: Framing
rule: "gRPC over HTTP/2, Data Frames, and Connect protocol, Enveloped-Message: where a body is split means nothing"
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

define:
  - &data { text: tide is rising }
  - &blank { payload: { binaryMessage: {} } }
  - &garbage { binary: { hex: ff ff ff } }
  # How each protocol labels a stream of replies, and ends one that succeeds.
  - &connect { protocol: connect, type: application/connect+proto, end: [{ flags: 2, text: "{}" }], trailers: {} }
  - &grpc { protocol: grpc, type: application/grpc, end: 0, trailers: { grpc-status: 0 } }
  - &web {
      protocol: grpc-web,
      type: application/grpc-web,
      end: [{ flags: 128, text: "grpc-status: 0\r\n" }],
      trailers: {},
    }
  - &end { for: "${end}", flags: "${flags}", payload: { text: "${text}" } }
  - &raw
    protocols: ["${protocol}"]
    requestMessages:
      - responseDefinition:
          rawResponse: { headers: { content-type: "${type}" }, stream: { items: "${items}" }, trailers: "${trailers}" }
  - &fails
    expectedResponse: { error: { code: internal } }
    codeLevel: parity

testCases:
  - for:
      - { what: reply, definition: { responseData: *data } }
      - { what: error, definition: { error: { code: aborted, message: "\u6e2f \U0001f6a2" } } }
    name: unary/${what}-in-small-pieces
    streamType: unary
    requestMessages: [{ responseDefinition: "${definition}" }]
    serverScript: { body: { pieceSizes: [{ for: 12, each: 1 }, { for: 20, each: 3 }, 500], pieceDelayMs: 1 } }

  # 9999 takes the rest of a message, so the splits fall one byte before, at and one byte after the end of a prefix.
  # The frame that ends the stream goes in pairs of bytes.
  - name: server-stream/split-around-the-prefix
    streamType: server_stream
    requestMessages:
      - responseDefinition: { responseData: [{ for: 3, text: "reply ${i}" }], responseTrailers: { x-last: salt } }
    serverScript: { body: { pieceSizes: [4, 9999, 5, 9999, 6, 9999, 2], pieceDelayMs: 2 } }

  - for: [*connect, *grpc, *web]
    each:
      for:
        - what: pieces-that-straddle-messages
          sizes: [17, 14, 99]
          items: &four
            - length: 5
              payload: { binary: { hex: 0a030a0161  00 00000000  00 00000005 0a030a0162  00 00000005 0a030a0163 } }
            - *end
        # A piece ends a prefix or a message and runs on by only a byte or two.
        - { what: pieces-of-three, sizes: [3], items: *four }
      <<: *raw
      name: ${protocol}/${what}
      streamType: server_stream
      serverScript: { body: { pieceSizes: "${sizes}", pieceDelayMs: 5 } }
      expectedResponse: { payloads: [{ data: { text: a } }, {}, { data: { text: b } }, { data: { text: c } }] }

  # Connect names no code for these.
  - for: [{ <<: *connect, binding: parity }, { <<: *grpc, binding: should }, { <<: *web, binding: should }]
    each:
      for:
        - what: undecodable
          rule: "gRPC status codes, codes made by libraries: a reply that cannot be parsed gives internal"
          items: [{ payload: *garbage }, *end]
        - what: ends-after-the-prefix
          rule: &whole "gRPC over HTTP/2 and Connect protocol: a message is five bytes and then as many as they declare"
          items: [{ length: 3 }]
        - what: shorter-than-declared
          rule: *whole
          items: [{ length: 200, payload: { binary: { hex: 0a00 } } }, *end]
      <<: [*raw, *fails]
      name: ${protocol}/${what}
      rule: ${rule}
      codeLevel: ${binding}
      streamType: server_stream

  # The reply is whole, and what follows it is not.
  - for:
      - { <<: *connect, what: end-cut-short, items: [*blank, { flags: 2, length: 9, payload: { text: "{}" } }] }
      - { <<: *connect, what: end-not-json, items: [*blank, { flags: 2, payload: { text: fine } }] }
      - { <<: *connect, what: end-not-an-object, items: [*blank, { flags: 2, payload: { text: "[]" } }] }
      - { <<: *connect, what: end-a-number, items: [*blank, { flags: 2, payload: { text: "7" } }] }
      - { <<: *connect, what: end-error-a-string, items: [*blank, { flags: 2, payload: { text: '{"error":"sunk"}' } }] }
      - { <<: *connect, what: end-empty, items: [*blank, { flags: 2 }] }
      - {
          <<: *web,
          what: end-cut-short,
          items: [*blank, { flags: 128, length: 40, payload: { text: "grpc-status: 0\r\n" } }],
        }
      - { <<: *web, what: end-empty, items: [*blank, { flags: 128 }] }
    <<: [*raw, *fails]
    name: ${protocol}/${what}
    rule: "Connect protocol, Streaming-Response, and gRPC-Web, Message framing: only a whole, valid end frame says OK"
    streamType: server_stream
    expectedResponse: { payloads: [{}], error: { code: internal } }

  - for: [{ <<: *connect, items: [{ flags: 2, payload: { text: "null" } }] }]
    <<: [*raw, *fails]
    name: connect/end-null
    level: should
    rule: "Connect protocol, EndStreamResponse: the end frame is a JSON object"
    streamType: server_stream

  # A client that walks the string as if it were the array makes up a trailer for each letter.
  - for:
      - { what: a-string, metadata: '"salt"' }
      - { what: value-a-string, metadata: '{"x-cargo":"salt"}' }
    each:
      for: [{ <<: *connect, items: [{ flags: 2, payload: { text: '{"metadata":${metadata}}' } }] }]
      <<: [*raw, *fails]
      name: connect/end-metadata/${what}
      level: should
      rule: "Connect protocol, EndStreamResponse: metadata is an object, and each of its values an array of strings"
      streamType: server_stream

  - for: [*web]
    each:
      for: [{ what: message, items: [*end, *blank] }, { what: end, items: [*blank, *end, *end] }]
      <<: [*raw, *fails]
      name: ${protocol}/unary/${what}-after-the-end
      level: should
      rule: "gRPC-Web, Message framing: the end frame comes last"
      streamType: unary

  # Field 15 is in no reply's schema.
  - for: [*connect, *grpc, *web]
    each:
      for: [{ items: [{ payload: { binary: { hex: 0a030a0161 7801 } } }, *end] }]
      <<: *raw
      name: ${protocol}/unknown-field
      rule: "Protobuf language guide, Unknown Fields: a field that the reader's schema lacks is no error"
      streamType: server_stream
      expectedResponse: { payloads: [{ data: { text: a } }] }

  - for: [*connect, *web]
    each:
      for: [{ what: message, items: [*end, *blank] }, { what: end, items: [*end, *end] }]
      <<: [*raw, *fails]
      name: ${protocol}/${what}-after-the-end
      level: should
      rule: "Connect protocol, Streaming-Response, and gRPC-Web, Message framing: the end frame comes last"
      streamType: server_stream

  - for: [*grpc, *web]
    each:
      for: [{ items: [{ <<: *blank, flags: 4 }, *end] }]
      <<: [*raw, *fails]
      name: ${protocol}/unknown-flag
      level: should
      rule: "gRPC over HTTP/2, Compressed-Flag: the first byte of a message is 0 or 1"
      streamType: server_stream

  - <<: *fails
    name: connect/unary/undecodable
    rule: "Connect protocol, Unary-Response: the body is the reply in the codec that the content type names"
    protocols: [connect]
    streamType: unary
    requestMessages:
      - responseDefinition: { rawResponse: { headers: { content-type: application/proto }, unary: *garbage } }
