name: HTTP to RPC Code Mapping
mode: client
subject: HTTP mapping
rule: >-
  HTTP to gRPC Status Code Mapping, and Connect protocol, HTTP to Error Code:
  a response with no RPC status takes its code from the HTTP status
axes: [none]

testCases:
  - for:
      - { status: 400, code: internal, name: bad-request }
      - { status: 401, code: unauthenticated, name: unauthorized }
      - { status: 403, code: permission_denied, name: forbidden }
      - { status: 404, code: unimplemented, name: not-found }
      - { status: 429, code: unavailable, name: too-many-requests }
      - { status: 502, code: unavailable, name: bad-gateway }
      - { status: 503, code: unavailable, name: service-unavailable }
      - { status: 504, code: unavailable, name: gateway-timeout }
      # Neither table lists these, however well some code would seem to fit.
      - { status: 409, code: unknown, name: conflict }
      - { status: 412, code: unknown, name: precondition-failed }
      - { status: 413, code: unknown, name: payload-too-large }
      - { status: 415, code: unknown, name: unsupported-media-type }
      - { status: 431, code: unknown, name: request-header-fields-too-large }
      - { status: 505, code: unknown, name: http-version-not-supported }
    name: ${name}
    streamType: unary
    requestMessages: [{ responseDefinition: { rawResponse: { statusCode: "${status}" } } }]
    expectedResponse: { error: { code: "${code}" } }
