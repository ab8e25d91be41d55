# Each protocol meets gzip and JSON, and HTTP/1.1 if it can, without the whole product of the three.
features:
  versions: [HTTP_VERSION_2]
  codecs: [CODEC_PROTO]
  compressions: [COMPRESSION_IDENTITY, COMPRESSION_GZIP]
  supportsTls: false
includeCases:
  - { version: HTTP_VERSION_1, protocol: PROTOCOL_CONNECT, codec: CODEC_JSON, compression: COMPRESSION_IDENTITY }
  - { version: HTTP_VERSION_1, protocol: PROTOCOL_GRPC_WEB, codec: CODEC_JSON, compression: COMPRESSION_IDENTITY }
  - { version: HTTP_VERSION_2, protocol: PROTOCOL_GRPC, codec: CODEC_JSON, compression: COMPRESSION_IDENTITY }
