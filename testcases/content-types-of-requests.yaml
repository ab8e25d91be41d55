name: Request Content Types
mode: server
subject: Content types
level: should
relevantProtocols: [connect]
relevantCodecs: [json]
relevantCompressions: [identity]
axes: [none]

define:
  - &json { text: '{"requestData":"dGlkZQ=="}' }
  - &post { verb: POST, headers: { content-type: "${type}", connect-protocol-version: 1 } }
  - &toUnary { <<: *post, uri: /connectrpc.conformance.v1.ConformanceService/Unary, unary: *json }
  - &toStream
    <<: *post
    uri: /connectrpc.conformance.v1.ConformanceService/ClientStream
    stream: { items: [{ payload: *json }] }
  - &understood
    rule: "RFC 9110 section 8.3.1: a media type is case-insensitive and may have parameters"
    requestMessages: [{ requestData: { text: tide } }]
  - &refused { expectedResponse: { httpStatusCode: 415, error: { code: unknown } } }

testCases:
  - for:
      - { what: charset, type: application/json; charset=utf-8 }
      - { what: charset-in-capitals, type: application/json;charset=UTF-8 }
      - { what: capitals, type: Application/JSON }
    <<: *understood
    name: unary/${what}
    streamType: unary
    rawRequest: *toUnary

  - for: [{ type: application/connect+json; charset=utf-8 }]
    <<: *understood
    name: client-stream/charset
    streamType: client_stream
    rawRequest: *toStream

  - for:
      - { what: longer-codec-name, type: application/json-seq }
      - { what: streaming-type, type: application/connect+json }
    <<: *refused
    name: unary/${what}
    rule: "Connect protocol, Unary-Request: a codec that the server lacks gets HTTP 415"
    streamType: unary
    rawRequest: *toUnary

  - for:
      - { what: unary-type, type: application/json }
      - { what: unknown-codec, type: application/connect+morse }
    <<: *refused
    name: client-stream/${what}
    rule: "Connect protocol, Streaming-Request: a type that is not application/connect+ and a codec gets HTTP 415"
    streamType: client_stream
    rawRequest: *toStream

  - <<: *refused
    name: unary/none
    rule: "Connect protocol, Unary-Request: a request names its codec"
    streamType: unary
    rawRequest: { <<: *toUnary, headers: { connect-protocol-version: 1 } }

  - for: [{ type: application/json }]
    name: unary/body-is-not-json
    level: must
    rule: "Connect protocol, Unary-Request: the body is the request in the codec that the content type names"
    streamType: unary
    rawRequest: { <<: *toUnary, unary: { text: '{"requestData":"dGlk' } }
    expectedResponse: { error: { code: invalid_argument } }
    codeLevel: should
    otherAllowedErrorCodes: [internal]
