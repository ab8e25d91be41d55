name: Client Certificate Checks
mode: server
subject: TLS
rule: "Program contract: a server that is given a client certificate serves only the client that presents it"
reliesOnTls: true
reliesOnTlsClientCerts: true
axes: [none]

testCases:
  - for: [{ certificate: none }, { certificate: wrong }]
    each:
      for: [{ version: 1 }, { version: 2 }]
      name: ${certificate}/http${version}
      httpVersions: ["${version}"]
      streamType: unary
      requestMessages: [{}]
      clientScript: { certificate: "${certificate}" }
      expectedResponse: { error: { code: unavailable } }
      codeLevel: parity
      expectedJournal: { handlerRan: false }
