import { COMPRESSION_NAMES } from "../../contract/transports.js";
import { quote } from "../checks.js";
import { CallFailure, Violation } from "../status.js";
import type { Compressor } from "./compressor.js";
import { brotli, deflate, gzip, zstd } from "./zlib.js";

export type { Compressor } from "./compressor.js";

/** The tokens on the wire, indexed by the numbers of the Compression enum. */
export const COMPRESSION_BY_NUMBER: readonly string[] = ["identity", ...COMPRESSION_NAMES];

const LOADERS = new Map<string, () => Compressor | Promise<Compressor>>([
  ["gzip", () => gzip],
  ["br", () => brotli],
  ["zstd", () => zstd],
  ["deflate", () => deflate],
  ["snappy", async () => (await import("./snappy.js")).snappy],
]);

export const SUPPORTED_COMPRESSIONS: string = [...LOADERS.keys()].join(",");

export function isKnownCompression(name: string): boolean {
  return name === "identity" || LOADERS.has(name);
}

const loaded = new Map<string, Compressor | Promise<Compressor> | undefined>();

/** Undefined for `identity`. */
export function loadCompressor(name: string): Compressor | Promise<Compressor> | undefined {
  return loaded.getOrInsertComputed(name, () => LOADERS.get(name)?.());
}

/** Throws CallFailure. Empty input is an empty message: Connect says so, and Go's encoders write that for one. */
export function decompress(compressor: Compressor, data: Buffer, limit: number): Buffer {
  if (data.length === 0) return data;
  try {
    return compressor.decompress(data, limit);
  } catch (error) {
    if (error instanceof CallFailure) throw error;
    throw new Violation("message-compression", `a message is not valid ${quote(compressor.name)}`);
  }
}
