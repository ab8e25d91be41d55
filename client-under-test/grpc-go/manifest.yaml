name: grpc-go
version: 1.86.0
command: ["${build}/bin/grpc-go-client"]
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
  versions: [HTTP_VERSION_2]
  protocols: [PROTOCOL_GRPC]
  codecs: [CODEC_PROTO]
  supportsTlsClientCerts: true
  supportsConnectGet: false
extensions: [in-process, flow-control]
concurrent: true
