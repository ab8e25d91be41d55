# A call that ends with no reply may have its status in the headers, whatever its stream type.
name: Status In Headers
mode: client
subject: Errors
rule: "gRPC over HTTP/2, Trailers-Only: a single header block that ends the stream holds the status and the trailers"
relevantProtocols: [grpc, grpc-web]
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

define:
  - &grpc { protocol: grpc, type: application/grpc }
  - &web { protocol: grpc-web, type: application/grpc-web }
  - &aground { grpc-status: 9, grpc-message: aground, x-cargo: salt }
  - &failed { error: { code: failed_precondition, message: aground }, responseTrailers: { x-cargo: salt } }
  - &raw
    name: ${protocol}/${kind}/${what}
    protocols: ["${protocol}"]
    streamType: ${kind}
    requestMessages: [{ responseDefinition: { rawResponse: "${response}" } }]
    expectedResponse: ${result}

testCases:
  - for: [*grpc, *web]
    each:
      for:
        - &error
          kind: server-stream
          what: error
          response: { headers: { content-type: "${type}", <<: *aground } }
          result: *failed
        - { <<: *error, kind: client-stream }
        - kind: server-stream
          what: success
          response: { headers: { content-type: "${type}", grpc-status: 0 } }
          result: {}
      <<: *raw

  # A client that shows these as headers has not lost them, but its caller looks for them in vain.
  - for: [*grpc, *web]
    each:
      for:
        - kind: server-stream
          what: success-with-a-trailer
          response: { headers: { content-type: "${type}", grpc-status: 0, x-cargo: salt } }
          result: { responseTrailers: { x-cargo: salt } }
      <<: *raw
      level: should

  # The compatible suites have this for gRPC-Web. gRPC's own libraries say internal.
  - for: [*grpc]
    each:
      for:
        - &noReply
          kind: unary
          what: success-with-no-reply
          response: { headers: { content-type: "${type}", grpc-status: 0 } }
          result: { error: { code: unimplemented } }
        - { <<: *noReply, kind: client-stream }
      <<: *raw
      rule: "gRPC status codes, codes made by libraries: a method with one reply fails if it gets none"
      codeLevel: should
      otherAllowedErrorCodes: [internal]

  # More follows these headers, so they are not the end of the call. A client may refuse them or read on.
  - for:
      - <<: *grpc
        response: { headers: { content-type: application/grpc, grpc-status: 0 }, trailers: { grpc-status: 13 } }
      - <<: *web
        response:
          headers: { content-type: application/grpc-web, grpc-status: 0 }
          stream: { items: [{ flags: 128, payload: { text: "grpc-status: 13\r\n" } }] }
    each:
      for: [{ kind: server-stream, what: success-and-then-an-error, result: { error: { code: internal } } }]
      <<: *raw
      level: should
      rule: "gRPC over HTTP/2, Responses: where there are trailers, they hold the status"
      codeLevel: parity
