// The names by which users choose transports, codecs and compressions.
export const IN_PROCESS = "in-process";

/** In the order in which reports list them. */
export const TRANSPORTS = [IN_PROCESS, "connect-h1", "connect-h2", "grpc-h2", "grpc-web-h1", "grpc-web-h2"] as const;

/** A transport's name less its HTTP version. */
export function protocolOf(transport: string): string {
  return transport.replace(/-h\d$/, "");
}

/** In the order of their enum numbers, from 1. */
export const CODEC_NAMES = ["proto", "json"] as const;
export const COMPRESSION_NAMES = ["identity", "gzip", "br", "zstd", "deflate", "snappy"] as const;
