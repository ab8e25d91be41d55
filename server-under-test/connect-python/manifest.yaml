name: connect-python
version: 0.14.0
# -S keeps the packages installed on the machine out of the program.
command: ["${tool:python3.14}", -S, "${folder}/main.py"]
env:
  PYTHONPATH: "${build}/site"
  PYTHONDONTWRITEBYTECODE: "1"
  # pyvoy asks its child for the port, over HTTP.
  no_proxy: "*"
toolchain:
  # As in .python-version. requirements.in says why.
  - name: python3.14
    install: "Python 3.14, with pip and a shared libpython: https://www.python.org/downloads/"
build:
  inputs: [., ../../proto, ../../client-under-test/shared/python, ../shared/python]
  steps:
    - ["${tool:python3.14}", ../shared/python/build.py]
features:
  versions: [HTTP_VERSION_1, HTTP_VERSION_2]
  protocols: [PROTOCOL_CONNECT, PROTOCOL_GRPC, PROTOCOL_GRPC_WEB]
  codecs: [CODEC_PROTO, CODEC_JSON]
  compressions: [COMPRESSION_IDENTITY, COMPRESSION_GZIP, COMPRESSION_BR, COMPRESSION_ZSTD]
  supportsTlsClientCerts: true
  supportsHalfDuplexBidiOverHttp1: true
extensions: [journal, flow-control]
