/** In the order of their enum numbers, from 1. */
export const CODEC_NAMES = ["proto", "json"] as const;
export const COMPRESSION_NAMES = ["identity", "gzip", "br", "zstd", "deflate", "snappy"] as const;
