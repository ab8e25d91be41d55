name: my-server
command: ["${node}", "${package}/dist/run-typescript.js", main.mts]
features:
  versions: [HTTP_VERSION_1, HTTP_VERSION_2]
  protocols: [PROTOCOL_CONNECT, PROTOCOL_GRPC, PROTOCOL_GRPC_WEB]
  codecs: [CODEC_PROTO, CODEC_JSON]
  compressions: [COMPRESSION_IDENTITY, COMPRESSION_GZIP]
# The known faults of connect-es itself. Remove this line if the program is built on another library.
waiversFrom: connect-es
extensions: [journal, flow-control]
