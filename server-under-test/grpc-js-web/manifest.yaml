name: grpc-js-web
version: 1.14.7
command: ["${node}", "${package}/dist/server-under-test/grpc-js-web.js"]
features:
  versions: [HTTP_VERSION_1, HTTP_VERSION_2]
  protocols: [PROTOCOL_GRPC_WEB]
  codecs: [CODEC_PROTO]
  compressions: [COMPRESSION_IDENTITY, COMPRESSION_GZIP, COMPRESSION_DEFLATE]
  supportsTls: false
  supportsHalfDuplexBidiOverHttp1: true
  supportsConnectGet: false
extensions: [journal, flow-control, reuse]
onRequest: true
standIn: true
waivers: ../grpc-js/waivers.yaml
