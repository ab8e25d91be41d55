name: Server Message Size
mode: server
subject: Size limits
rule: "gRPC status codes, codes made by libraries: only a message larger than the limit gives resource_exhausted"
relevantCodecs: [proto]
reliesOnMessageReceiveLimit: true
# The limit counts a message's bytes once decompressed, and the padding compresses to almost nothing.
axes: [compression]

define:
  - &data { text: tide is rising }
  - &one { responseDefinition: { responseData: *data } }
  - &two { responseDefinition: { responseData: [*data, *data] } }
  - &at { sizeRelativeToLimit: 0 }
  - &over { sizeRelativeToLimit: 10 }
  - &refused { error: { code: resource_exhausted } }
  - &singles
    - { kind: unary, first: *one }
    - { kind: server-stream, first: *two }
  - &client { kind: client-stream, type: client_stream, first: *one }
  - &half { kind: bidi-stream/half-duplex, type: half_duplex_bidi_stream, first: *two }
  - &full { kind: bidi-stream/full-duplex, type: full_duplex_bidi_stream, first: { <<: *two, fullDuplex: true } }
  - &single { streamType: "${kind}", requestMessages: ["${first}"] }
  - &upload { streamType: "${type}", requestMessages: ["${first}", {}] }

testCases:
  - for: *singles
    <<: *single
    name: ${kind}/request-equal-to-server-limit
    expandRequests: [*at]

  - for: *singles
    <<: *single
    name: ${kind}/request-exceeds-server-limit
    expandRequests: [*over]
    expectedResponse: *refused

  - for: [*client, *half, *full]
    <<: *upload
    name: ${kind}/all-requests-equal-to-server-limit
    expandRequests: [*at, *at]

  # The pause lets the refusal arrive while the client still has a message to send.
  - for: [*client, *half, *full]
    <<: *upload
    name: ${kind}/first-request-exceeds-server-limit
    requestDelayMs: 100
    expandRequests: [*over, *at]
    expectedResponse: *refused

  - for: [*client, *half]
    <<: *upload
    name: ${kind}/subsequent-request-exceeds-server-limit
    requestDelayMs: 50
    expandRequests: [*at, *over]
    expectedResponse: *refused
