name: Response Metadata Forms
mode: client
subject: Metadata
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

define:
  - &blank { payload: { binaryMessage: {} } }

testCases:
  - for:
      - { what: padded, value: /w==, rule: "padded and unpadded base64 are both accepted" }
      - { what: joined, value: "/w,AAE,+/+/", rule: "joined values are split at the commas before they are decoded" }
    each:
      for:
        - protocol: connect
          response:
            headers: { content-type: application/connect+proto, x-first-bin: "${value}" }
            stream: { items: [*blank, { flags: 2, payload: { text: '{"metadata":{"x-last-bin":["${value}"]}}' } }] }
        - protocol: grpc
          response:
            headers: { content-type: application/grpc, x-first-bin: "${value}" }
            stream: { items: [*blank] }
            trailers: { grpc-status: 0, x-last-bin: "${value}" }
        - protocol: grpc-web
          response:
            headers: { content-type: application/grpc-web, x-first-bin: "${value}" }
            stream: { items: [*blank, { flags: 128, payload: { text: "grpc-status: 0\r\nx-last-bin: ${value}\r\n" } }] }
      name: ${protocol}/binary/${what}
      rule: "gRPC over HTTP/2, Custom-Metadata, and Connect protocol, Binary-Metadata: ${rule}"
      protocols: ["${protocol}"]
      streamType: server_stream
      requestMessages: [{ responseDefinition: { rawResponse: "${response}" } }]
      expectedResponse:
        responseHeaders: { x-first-bin: "${value}" }
        payloads: [{}]
        responseTrailers: { x-last-bin: "${value}" }

  - for:
      - protocol: connect
        what: names-in-any-case
        rule: "Connect protocol, EndStreamResponse: the keys of the metadata are case-insensitive"
        type: application/connect+proto
        end: { flags: 2, payload: { text: '{ "metadata": { "X-LAST": ["12:30"] } }' } }
      - protocol: grpc-web
        what: optional-spaces
        rule: "gRPC-Web, Message framing: trailers are HTTP/1 header lines, in which spaces around a value are optional"
        type: application/grpc-web
        end: { flags: 128, payload: { text: "x-last: \t12:30 \r\ngrpc-status:0\r\n" } }
    name: ${protocol}/${what}
    rule: ${rule}
    protocols: ["${protocol}"]
    streamType: server_stream
    requestMessages:
      - responseDefinition:
          { rawResponse: { headers: { content-type: "${type}" }, stream: { items: [*blank, "${end}"] } } }
    expectedResponse: { payloads: [{}], responseTrailers: { x-last: "12:30" } }
