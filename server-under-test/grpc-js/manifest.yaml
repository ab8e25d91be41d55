name: grpc-js
version: 1.14.7
command: ["${node}", "${package}/dist/server-under-test/grpc-js.js"]
features:
  versions: [HTTP_VERSION_2]
  protocols: [PROTOCOL_GRPC]
  codecs: [CODEC_PROTO]
  compressions: [COMPRESSION_IDENTITY, COMPRESSION_GZIP, COMPRESSION_DEFLATE]
  supportsTlsClientCerts: true
  supportsConnectGet: false
extensions: [journal, flow-control, reuse]
standIn: true
