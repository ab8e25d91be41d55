name: Broken Responses
mode: client
subject: HTTP/2
relevantCodecs: [proto]
relevantCompressions: [identity]
axes: [none]

define:
  - &data { text: tide is rising }
  - &one [{ responseDefinition: { responseData: *data } }]
  - &stream [{ responseDefinition: { responseData: [*data] } }]
  - &table "gRPC over HTTP/2, Errors: the code of an RST_STREAM frame maps to a status code"

testCases:
  # After the headers, so that no client takes the call for one that it may send again.
  - for:
      - { name: no-error, number: 0, code: internal }
      - { name: protocol-error, number: 1, code: internal }
      - { name: internal-error, number: 2, code: internal }
      - { name: flow-control-error, number: 3, code: internal }
      - { name: settings-timeout, number: 4, code: internal }
      - { name: frame-size-error, number: 6, code: internal }
      - { name: refused-stream, number: 7, code: unavailable }
      - { name: cancel, number: 8, code: canceled }
      - { name: compression-error, number: 9, code: internal }
      - { name: connect-error, number: 10, code: internal }
      - { name: enhance-your-calm, number: 11, code: resource_exhausted }
      - { name: inadequate-security, number: 12, code: permission_denied }
    name: grpc/reset/${name}
    rule: *table
    protocols: [grpc]
    streamType: server_stream
    requestMessages: *stream
    serverScript: { body: { cut: { kind: reset, http2Code: "${number}", delayMs: 20 } } }
    expectedResponse: { error: { code: "${code}" } }

  - for:
      - { name: cancel, number: 8, code: canceled }
      - { name: enhance-your-calm, number: 11, code: resource_exhausted }
    name: grpc/reset-before-headers/${name}
    rule: *table
    protocols: [grpc]
    streamType: unary
    requestMessages: *one
    serverScript: { body: { cut: { beforeHeaders: true, kind: reset, http2Code: "${number}" } } }
    expectedResponse: { error: { code: "${code}" } }

  - for:
      - { how: lost-connection, kind: disconnect }
      - { how: goaway-and-close, kind: goaway }
    name: grpc/${how}
    rule: "gRPC over HTTP/2, Connection failure: the calls on a connection that fails end as unavailable"
    protocols: [grpc]
    streamType: server_stream
    requestMessages: *stream
    serverScript: { body: { cut: { kind: "${kind}", delayMs: 20 } } }
    expectedResponse: { error: { code: unavailable } }
    codeLevel: should

  # Only gRPC names a code. With no byte of it sent, the body of a unary Connect call reads as an empty reply.
  - for:
      - { protocol: connect, kind: unary, send: *one }
      - { protocol: connect, kind: server-stream, send: *stream }
      - { protocol: grpc-web, kind: server-stream, send: *stream }
    each:
      for:
        - { how: reset/internal-error, version: 2, cut: reset, number: 2 }
        - { how: reset/cancel, version: 2, cut: reset, number: 8 }
        - { how: lost-connection/http2, version: 2, cut: disconnect, number: 0 }
        - { how: lost-connection/http1, version: 1, cut: disconnect, number: 0 }
      name: ${protocol}/${kind}/${how}
      rule: "RFC 9110 section 6.1: a response is complete only when all that its framing calls for has arrived"
      protocols: ["${protocol}"]
      httpVersions: ["${version}"]
      streamType: ${kind}
      requestMessages: ${send}
      serverScript: { body: { cut: { kind: "${cut}", http2Code: "${number}", delayMs: 20 } } }
      expectedResponse: { error: { code: unavailable } }
      codeLevel: parity

  - name: graceful-goaway
    rule: "RFC 9113 section 6.8: GOAWAY lets the streams that the server has accepted finish"
    httpVersions: [2]
    streamType: unary
    requestMessages: *one
    serverScript: { gracefulGoaway: true }
