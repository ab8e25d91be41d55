name: Response Content Types
mode: client
subject: Content types
level: should
rule: "RFC 9110 section 8.3.1: a media type is case-insensitive and may have parameters"
relevantProtocols: [connect]
relevantCodecs: [json]
relevantCompressions: [identity]
axes: [none]

define:
  - &json { text: '{"payload":{"data":"dGlkZQ=="}}' }
  - &read { payloads: [{ data: { text: tide } }] }

testCases:
  - for:
      - { what: charset, type: application/json; charset=utf-8 }
      - { what: capitals, type: Application/JSON }
    each:
      for:
        - { outcome: reply, status: 200, body: *json, result: *read }
        - {
            outcome: error,
            status: 404,
            body: { text: '{"code":"not_found"}' },
            result: { error: { code: not_found } },
          }
      name: unary/${outcome}/${what}
      streamType: unary
      requestMessages:
        - responseDefinition:
            rawResponse: { statusCode: "${status}", headers: { content-type: "${type}" }, unary: "${body}" }
      expectedResponse: ${result}

  - name: server-stream/charset
    streamType: server_stream
    requestMessages:
      - responseDefinition:
          rawResponse:
            headers: { content-type: application/connect+json; charset=utf-8 }
            stream: { items: [{ payload: *json }, { flags: 2, payload: { text: "{}" } }] }
    expectedResponse: *read

  - for:
      - { what: longer-codec-name, level: should, headers: { content-type: application/json-seq }, body: *json }
      - { what: none, level: should, headers: {}, body: *json }
      - {
          what: body-is-not-json,
          level: must,
          headers: { content-type: application/json },
          body: { text: '{"payload":{' },
        }
    name: unary/${what}
    level: ${level}
    rule: "Connect protocol, Unary-Response: a success has the request's content type, and a body in that codec"
    streamType: unary
    requestMessages: [{ responseDefinition: { rawResponse: { headers: "${headers}", unary: "${body}" } } }]
    expectedResponse: { error: { code: internal } }
    codeLevel: parity
