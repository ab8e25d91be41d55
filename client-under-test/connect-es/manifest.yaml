name: connect-es
version: 2.4.2
command: ["${node}", "${package}/dist/client-under-test/connect-es.js"]
features:
  versions: [HTTP_VERSION_1, HTTP_VERSION_2]
  protocols: [PROTOCOL_CONNECT, PROTOCOL_GRPC, PROTOCOL_GRPC_WEB]
  codecs: [CODEC_PROTO, CODEC_JSON]
  compressions: [COMPRESSION_IDENTITY, COMPRESSION_GZIP, COMPRESSION_BR]
  supportsTlsClientCerts: true
  supportsHalfDuplexBidiOverHttp1: true
extensions: [in-process, flow-control]
concurrent: true
