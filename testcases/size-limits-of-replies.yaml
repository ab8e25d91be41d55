name: Reply Size Limit
mode: client
subject: Size limits
rule: "gRPC status codes, codes made by libraries: only a message larger than the limit gives resource_exhausted"
relevantCodecs: [proto]
reliesOnMessageReceiveLimit: true
axes: [none]

define:
  # A reply is its data and six bytes more.
  - &limit 4096
  - &full { data: { repeat: x, times: 4090 } }
  - &at { binaryMessage: { payload: *full } }
  - &over { binaryMessage: { payload: { data: { repeat: x, times: 4091 } } } }
  - &refused { error: { code: resource_exhausted } }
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

testCases:
  - for: [*connect, *grpc, *web]
    each:
      for:
        - {
            what: each-at-the-limit,
            items: [{ for: 3, payload: *at }, *end],
            result: { payloads: [{ for: 3, each: *full }] },
          }
        - { what: one-byte-over, items: [{ payload: *over }, *end], result: *refused }
      name: ${protocol}/server-stream/${what}
      protocols: ["${protocol}"]
      streamType: server_stream
      messageReceiveLimit: *limit
      requestMessages:
        - responseDefinition:
            rawResponse:
              { headers: { content-type: "${type}" }, stream: { items: "${items}" }, trailers: "${trailers}" }
      expectedResponse: ${result}

  - for:
      - { what: at-the-limit, body: *at, result: { payloads: [*full] } }
      - { what: one-byte-over, body: *over, result: *refused }
    name: connect/unary/${what}
    protocols: [connect]
    streamType: unary
    messageReceiveLimit: *limit
    requestMessages:
      - responseDefinition: { rawResponse: { headers: { content-type: application/proto }, unary: "${body}" } }
    expectedResponse: ${result}

  # Compressed, these fit. The limit is on what they inflate to.
  - for:
      - { kind: unary, replies: &large { repeat: x, times: 20000 } }
      - { kind: server-stream, replies: [*large] }
    name: ${kind}/far-over
    streamType: ${kind}
    axes: [compression]
    messageReceiveLimit: *limit
    requestMessages: [{ responseDefinition: { responseData: "${replies}" } }]
    expectedResponse: *refused

  # Read as a signed number, the length is negative. The body is short as well, which is as good a reason to refuse.
  - for: [*connect, *grpc, *web]
    name: ${protocol}/declares-4-GiB
    protocols: ["${protocol}"]
    streamType: server_stream
    requestMessages:
      - responseDefinition:
          rawResponse:
            headers: { content-type: "${type}" }
            stream: { items: [{ length: 0xffffffff, payload: { binary: { hex: 0a00 } } }, *end] }
            trailers: ${trailers}
    expectedResponse: *refused
    codeLevel: should
    otherAllowedErrorCodes: [internal, invalid_argument]

  # Until the client says that it has given up, the server holds on to the call.
  - name: server-stream/server-is-told
    streamType: server_stream
    messageReceiveLimit: *limit
    requestMessages: [{ responseDefinition: { responseData: [*large, { text: never sent }] } }]
    serverScript: { hold: { afterMessages: 1, until: reset, limitMs: 2000 } }
    expectedResponse: *refused
