name: gRPC-Web Trailers
mode: client
subject: Metadata
relevantProtocols: [grpc-web]
relevantCodecs: [proto]
axes: [none]

define:
  - &kinds [{ kind: unary }, { kind: server-stream }]
  - &single { name: expected, berth: [quay], cargo: [salt] }
  - &repeated { name: duplicate-metadata, berth: [quay, pier, mole], cargo: [salt, wool] }
  - &inBody { level: must, rule: "gRPC-Web, Message framing: the last frame holds the trailers as HTTP/1 header lines" }
  - &outcome
    error: { code: failed_precondition, message: aground }
    responseTrailers: { x-cargo: "${cargo}" }

testCases:
  - for: *kinds
    each:
      for:
        - <<: [*single, *inBody]
          block: "grpc-status: 9\r\ngrpc-message: aground\r\nx-cargo: salt\r\n"
        - <<: [*repeated, *inBody]
          block: "grpc-status: 9\r\ngrpc-message: aground\r\nx-cargo: salt\r\nx-cargo: wool\r\n"
        - <<: *single
          name: mixed-case
          level: should
          rule: "gRPC-Web, HTTP wire protocols: names are sent in lower case, but as HTTP/1 names are best read in any"
          block: "GRPC-Status: 9\r\nGrpc-Message: aground\r\nX-cArgo: salt\r\n"
      name: ${kind}/trailers-in-body/${name}
      level: ${level}
      rule: ${rule}
      streamType: ${kind}
      requestMessages:
        - responseDefinition:
            rawResponse:
              headers: { content-type: application/grpc-web, x-berth: "${berth}" }
              stream: { items: [{ flags: 128, payload: { text: "${block}" } }] }
      expectedResponse: { <<: *outcome, responseHeaders: { x-berth: "${berth}" } }

  - for: *kinds
    each:
      for: [*single, *repeated]
      name: ${kind}/trailers-only/${name}
      rule: "gRPC-Web, Message framing: with an empty body, the headers may hold the trailers"
      streamType: ${kind}
      requestMessages:
        - responseDefinition:
            rawResponse:
              headers:
                { content-type: application/grpc-web, grpc-status: 9, grpc-message: aground, x-cargo: "${cargo}" }
      expectedResponse: *outcome
