name: connect-python
version: 0.13.0
# -S keeps the packages installed on the machine out of the program.
command: ["${tool:python}", -S, "${folder}/main.py"]
env:
  PYTHONPATH: "${build}/site"
  PYTHONDONTWRITEBYTECODE: "1"
  # pyvoy asks its child for the port, over HTTP.
  no_proxy: "*"
toolchain:
  - name: python
    commands: [python3, python]
    install: "Python 3.11 or later, with pip and a shared libpython: https://www.python.org/downloads/"
# The same in every Python program, so that they share one build.
build:
  inputs: [../../client-under-test/shared/python, ../../server-under-test/shared/python, ../../proto]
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
extensions: [journal, flow-control]
