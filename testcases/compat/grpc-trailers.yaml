name: gRPC Trailers
mode: client
subject: Metadata
relevantProtocols: [grpc]
relevantHttpVersions: [HTTP_VERSION_2]
relevantCodecs: [proto]
axes: [none]

define:
  - &rows
    - { name: expected, berth: [quay], cargo: [salt] }
    - { name: duplicate-metadata, berth: [quay, pier, mole], cargo: [salt, wool] }
  - &trailers { grpc-status: 9, grpc-message: aground, x-cargo: "${cargo}" }
  - &outcome
    error: { code: failed_precondition, message: aground }
    responseTrailers: { x-cargo: "${cargo}" }

testCases:
  - for: *rows
    name: trailers-at-end/${name}
    rule: "gRPC over HTTP/2, Responses: trailers may follow the headers with no message between them"
    streamType: unary
    requestMessages:
      - responseDefinition:
          rawResponse: { headers: { content-type: application/grpc, x-berth: "${berth}" }, trailers: *trailers }
    expectedResponse: { <<: *outcome, responseHeaders: { x-berth: "${berth}" } }

  - for: *rows
    name: trailers-only/${name}
    rule: "gRPC over HTTP/2, Trailers-Only: a single header block that ends the stream holds the trailers"
    streamType: unary
    requestMessages:
      - responseDefinition:
          rawResponse: { headers: { content-type: application/grpc, <<: *trailers } }
    expectedResponse: *outcome
