name: Error Encodings
mode: client
subject: Errors
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

define:
  - &forms
    - protocol: grpc
      response:
        headers: { content-type: application/grpc }
        trailers: { grpc-status: "${status}", grpc-message: "${wire}" }
    - protocol: grpc-web
      response:
        headers: { content-type: application/grpc-web }
        stream: { items: [{ flags: 128, payload: { text: "grpc-status: ${status}\r\ngrpc-message: ${wire}\r\n" } }] }
  - &case
    protocols: ["${protocol}"]
    streamType: server_stream
    requestMessages: [{ responseDefinition: { rawResponse: "${response}" } }]

testCases:
  - for:
      - { what: needless-escapes, wire: "%62ad%3A%20a%2Fb%2C%20c%3Dd", text: "bad: a/b, c=d", status: 9 }
      - { what: no-needless-escapes, wire: 'a+b "c" \ <d>: e;f&g=h', text: 'a+b "c" \ <d>: e;f&g=h', status: 9 }
      - { what: escaped-escape, wire: "%2541 %25", text: "%41 %", status: 9 }
      - { what: lower-case-digits, wire: "caf%c3%a9", text: "caf\xe9", status: 9 }
    each:
      for: *forms
      <<: *case
      name: ${protocol}/message/${what}
      rule: "gRPC over HTTP/2, Status-Message, and RFC 3986 section 2.1: each escape is decoded once, and nothing else"
      expectedResponse: { error: { code: failed_precondition, message: "${text}" } }

  # The broken part may be kept or replaced, and the rest decoded or not. No row decodes to invalid UTF-8, which a
  # program could not put in its answer.
  - for:
      - { what: lone-percent, wire: "aground 100%", status: 9 }
      - { what: one-digit, wire: "aground %4", status: 9 }
      - { what: no-digits, wire: "%zz aground", status: 9 }
    each:
      for: *forms
      <<: *case
      name: ${protocol}/malformed-message/${what}
      rule: "gRPC over HTTP/2, Status-Message: on an invalid value a client must not error or throw away the message"
      expectedResponse: { error: { code: failed_precondition } }
      errorMessageHolds: aground

  # A lax parser reads each of these as 0.
  - for:
      - { what: word, status: fine, wire: aground }
      - { what: empty, status: "", wire: aground }
      - { what: digit-and-letters, status: 0k, wire: aground }
    each:
      for: *forms
      <<: *case
      name: ${protocol}/malformed-status/${what}
      rule: "gRPC status codes, codes made by libraries: a status that cannot be parsed gives unknown"
      expectedResponse: { error: { code: unknown } }
      codeLevel: should
      otherAllowedErrorCodes: [internal]

  - for: [{ status: 99, wire: aground }]
    each:
      for: *forms
      <<: *case
      name: ${protocol}/unknown-status
      rule: "gRPC status codes: only 0 is OK, and a code that a client does not know is an error all the same"
      expectedResponse: { error: { code: unknown } }
      codeLevel: parity

  # A client that reads the details may prefer an error of its own.
  - for:
      - { what: details-say-ok, details: EgRmaW5l, level: must }
      - { what: details-are-no-status, details: ////, level: should }
    name: grpc/${what}
    level: ${level}
    rule: "gRPC over HTTP/2, Status-Details: details that contradict grpc-status, or cannot be read, do not replace it"
    protocols: [grpc]
    streamType: server_stream
    requestMessages:
      - responseDefinition:
          rawResponse:
            headers: { content-type: application/grpc }
            trailers: { grpc-status: 13, grpc-message: sunk, grpc-status-details-bin: "${details}" }
    expectedResponse: { error: { code: internal } }
    codeLevel: should
    otherAllowedErrorCodes: [unknown]

  # The trailer is a google.rpc.Status whose encoding is one byte past a group of three.
  - name: grpc/padded-details
    rule: "gRPC over HTTP/2, Custom-Metadata: padded and unpadded base64 are both accepted"
    protocols: [grpc]
    streamType: server_stream
    requestMessages:
      - responseDefinition:
          rawResponse:
            headers: { content-type: application/grpc }
            trailers:
              grpc-status: 9
              grpc-message: sunk
              grpc-status-details-bin: CAkSBHN1bmsaPwo0dHlwZS5nb29nbGVhcGlzLmNvbS9jb25uZWN0cnBjLmNvbmZvcm1hbmNlLnYxLkhlYWRlchIHCgViZXJ0aA==
    expectedResponse:
      error:
        code: failed_precondition
        message: sunk
        details: [{ "@type": connectrpc.conformance.v1.Header, name: berth }]

  - for:
      - what: json-escapes
        rule: "Connect protocol, Error: the error is JSON, with any of its escapes and spaces"
        body: ' { "message" : "caf\u00e9 \ud83d\udea2 a\/b %41" , "code" : "not_found" } '
        error: { code: not_found, message: "caf\xe9 \U0001f6a2 a/b %41" }
      - what: not-an-object
        rule: "Connect protocol, Unary-Response: where the error is malformed, the code comes from the HTTP status"
        body: '"not_found"'
        error: { code: unimplemented }
      - what: cut-short
        rule: "Connect protocol, Unary-Response: where the error is malformed, the code comes from the HTTP status"
        body: '{"code":"not_found","message":"agro'
        error: { code: unimplemented }
    name: connect/${what}
    rule: ${rule}
    protocols: [connect]
    streamType: unary
    requestMessages:
      - responseDefinition:
          rawResponse: { statusCode: 404, headers: { content-type: application/json }, unary: { text: "${body}" } }
    expectedResponse: { error: "${error}" }

  # The code in the body and the one for the status agree, so a client may believe either.
  - for:
      - { what: message-is-a-number, rest: '"message":7' }
      - { what: details-is-an-object, rest: '"details":{"type":"a.B","value":"AA"}' }
      - { what: detail-is-a-string, rest: '"details":["a.B"]' }
      - { what: detail-is-null, rest: '"details":[null]' }
      - { what: detail-value-is-an-array, rest: '"details":[{"type":"a.B","value":[]}]' }
      - { what: detail-type-is-a-number, rest: '"details":[{"type":7,"value":"AA"}]' }
      - { what: detail-value-is-not-base64, rest: '"details":[{"type":"a.B","value":"*"}]' }
    name: connect/malformed/${what}
    level: should
    rule: "Connect protocol, Unary-Response: where the error is malformed, the code comes from the HTTP status"
    protocols: [connect]
    streamType: unary
    requestMessages:
      - responseDefinition:
          rawResponse:
            statusCode: 503
            headers: { content-type: application/json }
            unary: { text: '{"code":"unavailable",${rest}}' }
    expectedResponse: { error: { code: unavailable } }
