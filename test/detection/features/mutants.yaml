# Every feature of connect-es meets one protocol at least, without the whole product of them all.
features:
  versions: [HTTP_VERSION_2]
  codecs: [CODEC_PROTO]
  compressions: [COMPRESSION_IDENTITY, COMPRESSION_GZIP]
excludeCases:
  - { protocol: PROTOCOL_GRPC, useTls: true }
  - { protocol: PROTOCOL_GRPC_WEB, useTls: true }
  - { compression: COMPRESSION_GZIP, useTls: true }
includeCases:
  - version: HTTP_VERSION_1
    protocol: PROTOCOL_CONNECT
    codec: CODEC_JSON
    compression: COMPRESSION_IDENTITY
    useTls: false
  - version: HTTP_VERSION_1
    protocol: PROTOCOL_GRPC_WEB
    codec: CODEC_JSON
    compression: COMPRESSION_IDENTITY
    useTls: false
  - version: HTTP_VERSION_2
    protocol: PROTOCOL_GRPC
    codec: CODEC_JSON
    compression: COMPRESSION_IDENTITY
    useTls: false
  - version: HTTP_VERSION_1
    protocol: PROTOCOL_CONNECT
    codec: CODEC_PROTO
    compression: COMPRESSION_BR
    useTls: false
    streamType: STREAM_TYPE_UNARY
  - version: HTTP_VERSION_1
    protocol: PROTOCOL_CONNECT
    codec: CODEC_JSON
    compression: COMPRESSION_IDENTITY
    useTls: true
    streamType: STREAM_TYPE_UNARY
