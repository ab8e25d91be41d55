name: Connect Error and End-Stream
mode: client
subject: Errors
relevantProtocols: [connect]
relevantCodecs: [proto]
axes: [none]

define:
  - &badCode
    level: should
    rule: >-
      Connect protocol, Error: a code that is absent or not one of the sixteen is invalid;
      the client falls back to another and keeps the message
  - &noMessage { level: must, rule: "Connect protocol, Error: the message is optional" }
  - &debug { level: must, rule: "Connect protocol, Error: a client does not depend on a detail's debug value" }
  - &extraKeys
    level: should
    rule: "Connect protocol, Error: only code, message and details have a meaning, so other keys are best ignored"
  - &detailed
    code: out_of_range
    message: aground
    details: [{ "@type": google.protobuf.FileDescriptorProto, name: dock.proto }]
  # Errors that are sent both ways: as a unary body and inside an end-stream message.
  - &nullCode { <<: *badCode, name: null-code, json: '{"code": null, "message": "aground"}' }
  - &missingCode { <<: *badCode, name: missing-code, json: '{"message": "aground"}' }
  - &strangeCode { <<: *badCode, name: unrecognized-code, json: '{"code": "becalmed", "message": "aground"}' }
  - &missingMessage
    <<: *noMessage
    name: missing-message
    json: '{"code": "unauthenticated"}'
    error: { code: unauthenticated }
  - &invalidDebug
    <<: *debug
    name: invalid-details-debug
    json: |
      {"code": "out_of_range", "message": "aground", "details": [
        {"type": "google.protobuf.FileDescriptorProto", "value": "Cgpkb2NrLnByb3Rv", "debug": "not an object"}]}
    error: *detailed
  - &missingDebug
    <<: *debug
    name: missing-details-debug
    json: |
      {"code": "out_of_range", "message": "aground", "details": [
        {"type": "google.protobuf.FileDescriptorProto", "value": "Cgpkb2NrLnByb3Rv"}]}
    error: *detailed

testCases:
  - for:
      - name: "null"
        level: must
        rule: "Connect protocol, Unary-Response: with a malformed error body the code comes from the HTTP status"
        status: 401
        json: "null"
        error: { code: unauthenticated }
      - { <<: *nullCode, status: 401, error: { code: unauthenticated, message: aground } }
      - { <<: *missingCode, status: 401, error: { code: unauthenticated, message: aground } }
      - { <<: *strangeCode, status: 429, error: { code: unavailable, message: aground } }
      - { <<: *missingMessage, status: 401 }
      # 422 stands for no code, so the right one can only have come from the body.
      - { <<: *invalidDebug, status: 422 }
      - { <<: *missingDebug, status: 422 }
      - <<: *extraKeys
        name: allow-unrecognized-fields
        status: 422
        json: '{"code": "out_of_range", "message": "aground", "depth": "shallow"}'
        error: { code: out_of_range, message: aground }
      - name: allow-unrecognized-fields-in-details
        level: must
        rule: "Connect protocol, Error: a detail may have any keys beside type and value"
        status: 422
        json: |
          {"code": "out_of_range", "message": "aground", "details": [
            {"type": "google.protobuf.FileDescriptorProto", "value": "Cgpkb2NrLnByb3Rv", "chart": "old",
             "debug": {"name": "dock.proto", "surveyed": true}}]}
        error: *detailed
    name: error/${name}
    level: ${level}
    rule: ${rule}
    streamType: unary
    requestMessages:
      - responseDefinition:
          rawResponse:
            statusCode: ${status}
            headers: { content-type: application/json }
            unary: { text: "${json}" }
    expectedResponse: { error: "${error}" }

  # A stream's HTTP status is always 200, so the fallback code is unknown.
  - for:
      - { <<: *nullCode, error: &unknown { code: unknown, message: aground } }
      - { <<: *missingCode, error: *unknown }
      - { <<: *strangeCode, error: *unknown }
      - *missingMessage
      - *invalidDebug
      - *missingDebug
      - <<: *extraKeys
        name: allow-unrecognized-fields
        json: |
          {"code": "out_of_range", "message": "aground", "depth": "shallow", "details": [
            {"type": "google.protobuf.FileDescriptorProto", "value": "Cgpkb2NrLnByb3Rv", "chart": "old",
             "debug": {"name": "dock.proto", "surveyed": true}}]}
        error: *detailed
    name: end-stream/${name}
    level: ${level}
    rule: ${rule}
    streamType: server_stream
    requestMessages:
      - responseDefinition:
          rawResponse:
            headers: &streamType { content-type: application/connect+proto }
            stream: { items: [{ flags: 2, payload: { text: "{\"error\": ${json}}\n" } }] }
    expectedResponse: { error: "${error}" }

  - name: end-stream/null-error
    level: should
    rule: "Connect protocol, EndStreamResponse: a null error is invalid to send, and is best read as no error"
    streamType: server_stream
    requestMessages:
      - responseDefinition:
          rawResponse:
            headers: *streamType
            stream: { items: [{ flags: 2, payload: { text: "{\"error\": null}\n" } }] }
    expectedResponse: {}
