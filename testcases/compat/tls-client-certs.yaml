name: TLS Client Certs
subject: TLS
rule: "RFC 8446 section 4.4.2: a client presents its certificate when the server asks for one"
reliesOnTls: true
reliesOnTlsClientCerts: true
axes: [none]

testCases:
  - name: client-stream
    streamType: client_stream
    requestHeaders: { X-Harbour-Route: [North1, South2] }
    requestMessages:
      - responseDefinition:
          responseHeaders: { x-berth: quay }
          responseData: &data { text: tide is rising }
          responseTrailers: { x-cargo: salt }
      - requestData: *data
