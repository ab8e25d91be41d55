name: grpc-js
version: 1.14.7
command: ["${node}", "${package}/dist/client-under-test/grpc-js.js"]
features:
  versions: [HTTP_VERSION_2]
  protocols: [PROTOCOL_GRPC]
  codecs: [CODEC_PROTO]
  compressions: [COMPRESSION_IDENTITY, COMPRESSION_GZIP, COMPRESSION_DEFLATE]
  supportsTlsClientCerts: true
  supportsConnectGet: false
extensions: [flow-control]
concurrent: true
standIn: true
