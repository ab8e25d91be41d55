name: connect-go
version: 2.2.0
command: ["${build}/bin/connect-go-server"]
toolchain:
  - { name: go, install: "Go 1.27 or later, from https://go.dev/dl/" }
build:
  inputs:
    - ../../proto
    - ../../client-under-test/connect-go
    - ../../client-under-test/grpc-go
    - ../../client-under-test/shared/go
    - ../../server-under-test/connect-go
    - ../../server-under-test/grpc-go
    - ../../server-under-test/shared/go
  directory: ../../server-under-test/shared/go
  steps:
    - ["${tool:go}", run, ./generate]
    - ["${tool:go}", build, -buildvcs=false, -o, bin/, work]
features:
  supportsTlsClientCerts: true
extensions: [journal, flow-control]
