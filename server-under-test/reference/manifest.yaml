name: reference
version: 0.1.0
command: ["${node}", "${package}/dist/server-under-test/reference.js"]
features:
  versions: [HTTP_VERSION_1, HTTP_VERSION_2]
  compressions:
    [COMPRESSION_IDENTITY, COMPRESSION_GZIP, COMPRESSION_BR, COMPRESSION_ZSTD, COMPRESSION_DEFLATE, COMPRESSION_SNAPPY]
  supportsTlsClientCerts: true
  supportsHalfDuplexBidiOverHttp1: true
extensions: [journal, flow-control, wire, reuse]
