name: Server Certificate Checks
mode: client
subject: TLS
rule: "RFC 9110 section 4.3.4: a client verifies the server's certificate, and goes no further if it cannot"
reliesOnTls: true
axes: [none]

testCases:
  # The client is told to trust this certificate in place of the server's. Its key was not kept.
  - for: [{ version: 1 }, { version: 2 }]
    name: untrusted/http${version}
    httpVersions: ["${version}"]
    streamType: unary
    requestMessages: [{}]
    expectedResponse: { error: { code: unavailable } }
    codeLevel: parity
    expectedJournal: { handlerRan: false }
    serverTlsCert:
      text: |
        -----BEGIN CERTIFICATE-----
        MIIBmTCCAT+gAwIBAgIUTsZ56ePStwTThtGdg9MjVujp1YswCgYIKoZIzj0EAwIw
        EzERMA8GA1UEAwwIU3RyYW5nZXIwIBcNMjcwMTAyMTYxNzI2WhgPMjEyNjEyMDkx
        NjE3MjZaMBMxETAPBgNVBAMMCFN0cmFuZ2VyMFkwEwYHKoZIzj0CAQYIKoZIzj0D
        AQcDQgAEeKzkwsJYjfghHZwm/CBuZB2vecrJJyxIDTlx4XaZXIY9zhkzlGhc4Xoj
        pACH8RcaT6jKgYYQAvst9vLOhZo+EKNvMG0wHQYDVR0OBBYEFNKZKvkD45RkNAAP
        m2fAYPOSVRAlMB8GA1UdIwQYMBaAFNKZKvkD45RkNAAPm2fAYPOSVRAlMA8GA1Ud
        EwEB/wQFMAMBAf8wGgYDVR0RBBMwEYIJbG9jYWxob3N0hwR/AAABMAoGCCqGSM49
        BAMCA0gAMEUCIQDWp4oFlx/lVe2MAi3un7a1XlkGHun2zGwQuZrxYGy7rgIgP4Gv
        hAGPJxdoR9cJq0TN07y+hGtfwpWWQi3aC+YLFrw=
        -----END CERTIFICATE-----
