name: Error Contents
subject: Errors
rule: >-
  gRPC over HTTP/2, Responses, and Connect protocol, Error and EndStreamResponse:
  a handler's code, message and details reach the caller unchanged
axes: [none]

define:
  - &data { text: tide is rising }
  - &header { "@type": connectrpc.conformance.v1.Header, name: berth, value: [north] }
  - &payload { "@type": connectrpc.conformance.v1.ConformancePayload, data: { hex: fbff fe00 3e3f } }

testCases:
  # After a reply the status is in a block of its own, where a failure that comes at once shares one with the headers.
  - for:
      - { code: canceled }
      - { code: unknown }
      - { code: invalid-argument }
      - { code: deadline-exceeded }
      - { code: not-found }
      - { code: already-exists }
      - { code: permission-denied }
      - { code: resource-exhausted }
      - { code: failed-precondition }
      - { code: aborted }
      - { code: out-of-range }
      - { code: unimplemented }
      - { code: internal }
      - { code: unavailable }
      - { code: data-loss }
      - { code: unauthenticated }
    name: code-after-a-reply/${code}
    streamType: server_stream
    requestMessages:
      - responseDefinition: { responseData: [*data], error: { code: "${code}", message: the harbour is closed } }

  - for:
      - { what: percent-signs, text: "100% sure, %41 and %25 and %zz, to the last %" }
      - { what: reserved-characters, text: "bad: a/b, c=d; e+f?g#h&i@j$k" }
      - { what: other-punctuation, text: "q\"'\\ <>[]{}()|^`~!*_-. \\u0041 \\n" }
      - { what: control-characters, text: "a\0\x01\b\t\n\v\f\r\e\x1f\x7fz" }
      - { what: trailer-lookalike, text: "sunk\r\ngrpc-status: 0\r\nx-cargo: none\r\n\r\nend" }
      - { what: two-byte-characters, text: "\x80 \xa0 caf\xe9 \xff \u0100 \u07ff" }
      - { what: three-byte-characters, text: "\u0800 \u6e2f \u2028 \ud7ff \ue000 \ufeff \ufffd \uffff" }
      - { what: astral-characters, text: "\U00010000 \U0001f6a2 \U0010ffff" }
      - { what: code-lookalike, text: "[not_found] internal: rpc error: code = Aborted" }
      - { what: one-character, text: x }
      - { what: empty, text: "" }
      - { what: leading-byte-order-mark, text: "\ufeffadrift" }
      - { what: long, text: { repeat: "0123456789", times: 120 } }
    name: text/${what}
    streamType: unary
    requestMessages: [{ responseDefinition: { error: { code: failed_precondition, message: "${text}" } } }]

  # gRPC lets a space go unescaped, and HTTP strips those at the ends of a field.
  - name: text/outer-spaces
    level: should
    rule: "gRPC over HTTP/2, Status-Message: the message is any Unicode string, so its ends have to survive HTTP"
    streamType: unary
    requestMessages: [{ responseDefinition: { error: { code: failed_precondition, message: "  adrift  " } } }]

  - name: text/every-class-after-a-reply
    streamType: server_stream
    requestMessages:
      - responseDefinition:
          responseData: [*data]
          error: { code: failed_precondition, message: "50% \"\\\0\r\n\x7f \xe9 \u6e2f \U0001f6a2." }

  # Clients may limit the size of trailers. The reply keeps the echo of the request, text and all, out of the details.
  - name: text/66000-characters
    level: parity
    streamType: server_stream
    requestMessages:
      - responseDefinition:
          responseData: [*data]
          error: { code: failed_precondition, message: { repeat: a, times: 66000 } }

  - for:
      - { what: in-order, details: [*payload, *header, { <<: *header, name: quay }] }
      - { what: equal, details: [*header, *header] }
      - { what: empty, details: [{ "@type": connectrpc.conformance.v1.Header }] }
      # Their base64 needs no padding, one character of it, and two.
      - what: every-length
        details: [{ <<: *payload, data: /w }, { <<: *payload, data: //8 }, { <<: *payload, data: //// }]
      - { what: many, details: [{ for: 12, <<: *header, name: "berth ${i}" }] }
    name: details/${what}
    streamType: unary
    requestMessages:
      - responseDefinition: { error: { code: out_of_range, message: see the details, details: "${details}" } }

  - name: details/after-a-reply
    streamType: server_stream
    requestMessages:
      - responseDefinition:
          responseData: [*data]
          error: { code: out_of_range, message: see the details, details: [*header, *payload] }

  - name: details/after-an-upload
    streamType: client_stream
    axes: [codec, compression]
    requestMessages:
      - responseDefinition: { error: { code: out_of_range, message: see the details, details: [*header, *payload] } }
      - { requestData: *data }
