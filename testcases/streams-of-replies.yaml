name: Reply Delivery
mode: server
subject: Streams
rule: "gRPC core concepts, Server streaming RPC: a client reads replies as they are sent, not when the call ends"
axes: [none]

define:
  - &spaced { responseDefinition: { responseData: [{ for: 3, text: "reply ${i}" }], responseDelayMs: 120 } }

testCases:
  - name: server-stream/one-by-one
    streamType: server_stream
    axes: [compression]
    requestMessages: [*spaced]
    clientScript: { expectIncremental: true }

  - name: half-duplex/one-by-one
    streamType: half_duplex_bidi_stream
    requestMessages: [*spaced]
    clientScript: { expectIncremental: true }

  - name: server-stream/headers-first
    streamType: server_stream
    requestMessages:
      - responseDefinition: { responseHeaders: { x-first: quay }, responseData: [{ text: late }], responseDelayMs: 300 }
    clientScript: { expectEarlyHeaders: true }
