name: Request Metadata Forms
mode: server
subject: Metadata
axes: [none]

define:
  - &one { responseDefinition: { responseData: &data { text: tide is rising } } }

testCases:
  - for:
      - { what: padded, value: [/w==, AAE=], rule: "padded and unpadded base64 are both accepted" }
      - { what: joined, value: "/w,AAE,+/+/", rule: "joined values are split at the commas before they are decoded" }
    name: binary/${what}
    rule: "gRPC over HTTP/2, Custom-Metadata, and Connect protocol, Binary-Metadata: ${rule}"
    streamType: unary
    requestHeaders: { x-up-bin: "${value}" }
    requestMessages: [*one]

  # The server may keep the value or drop it, so the name is one that parity leaves out.
  - for:
      - { what: tab, value: "en,\tfr" }
      - { what: empty, value: "" }
    name: outside-the-grammar/${what}
    rule: "gRPC over HTTP/2, ASCII-Value: a value that HTTP allows must not cause an error"
    protocols: [grpc, grpc-web]
    streamType: server_stream
    requestHeaders: { accept-language: "${value}" }
    requestMessages: [{}]
