name: connect-python
version: 0.14.0
# -S keeps the packages installed on the machine out of the program.
command: ["${tool:python}", -S, "${folder}/main.py"]
env:
  PYTHONPATH: "${build}/site"
  NO_PROXY: "*"
toolchain:
  - name: python
    commands: [python3.15, python3, python]
    install: "Python 3.15, with pip: https://www.python.org/downloads/"
# The same in every program on this Python, so that they share one build.
build:
  inputs:
    - ../../.python-version
    - ../../proto
    - ../../client-under-test/shared/python
    - ../../server-under-test/shared/python
  directory: ../../server-under-test/shared/python
  steps:
    - ["${tool:python}", build.py]
features:
  versions: [HTTP_VERSION_1, HTTP_VERSION_2]
  protocols: [PROTOCOL_CONNECT, PROTOCOL_GRPC, PROTOCOL_GRPC_WEB]
  codecs: [CODEC_PROTO, CODEC_JSON]
  compressions: [COMPRESSION_IDENTITY, COMPRESSION_GZIP, COMPRESSION_BR, COMPRESSION_ZSTD]
  supportsTlsClientCerts: true
  supportsHalfDuplexBidiOverHttp1: true
extensions: [flow-control]
concurrent: true
