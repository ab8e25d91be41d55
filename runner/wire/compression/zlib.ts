import zlib from "node:zlib";
import { tooLarge } from "../status.js";
import type { Compressor } from "./compressor.js";

type Inflate = (data: Buffer, options: Omit<zlib.ZlibOptions, "dictionary">) => Buffer;

// Setting up the default tables and buffers costs far more than compressing a typical message.
const SMALL_BYTES = 2048;
const SMALL: zlib.ZlibOptions = { level: 1, windowBits: 11, memLevel: 3, chunkSize: SMALL_BYTES };
const LARGE: zlib.ZlibOptions = { level: 1 };
const BROTLI: zlib.BrotliOptions = { chunkSize: SMALL_BYTES, params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 1 } };
const ZSTD: zlib.ZstdOptions = { chunkSize: SMALL_BYTES, params: { [zlib.constants.ZSTD_c_compressionLevel]: 1 } };

function compressor(name: string, compress: Compressor["compress"], inflate: Inflate): Compressor {
  // Node would take a second gzip member for garbage, which RFC 1952 allows. It refuses what is no member anyway.
  const rejectGarbageAfterEnd = name !== "gzip";
  return {
    name,
    compress,
    decompress(data: Buffer, limit: number): Buffer {
      try {
        const chunkSize = Math.max(SMALL_BYTES, data.length * 4);
        return inflate(data, { maxOutputLength: limit, chunkSize, rejectGarbageAfterEnd });
      } catch (error) {
        throw (error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE" ? tooLarge(limit) : error;
      }
    },
  };
}

const options = (data: Uint8Array): zlib.ZlibOptions => (data.length <= SMALL_BYTES ? SMALL : LARGE);

export const gzip: Compressor = compressor("gzip", (data) => zlib.gzipSync(data, options(data)), zlib.gunzipSync);
/** The zlib format of RFC 1950, as in HTTP, and not a raw DEFLATE stream. */
export const deflate: Compressor = compressor(
  "deflate",
  (data) => zlib.deflateSync(data, options(data)),
  zlib.inflateSync,
);
export const brotli: Compressor = compressor(
  "br",
  (data) => zlib.brotliCompressSync(data, BROTLI),
  zlib.brotliDecompressSync,
);
export const zstd: Compressor = compressor(
  "zstd",
  (data) => zlib.zstdCompressSync(data, ZSTD),
  zlib.zstdDecompressSync,
);
