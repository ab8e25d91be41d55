import zstd from "@foxglove/wasm-zstd";
import { tooLarge } from "../status.js";
import type { Compressor } from "./compressor.js";

const FRAME_MAGIC = 0xfd2fb528;
/** Without its lowest four bits, which may be anything. */
const SKIPPABLE_MAGIC = 0x184d2a5;
const MAX_BLOCK_BYTES = 128 * 1024;
const BLOCK_RUN = 1;
const BLOCK_COMPRESSED = 2;

export async function loadZstd(): Promise<Compressor> {
  await zstd.isLoaded;
  return { name: "zstd", compress: (data) => zstd.compress(data, 1), decompress };
}

/** The library fails alike for bad data and for too little room, so the frame headers have to tell which it was. */
function decompress(data: Buffer, limit: number): Buffer {
  let most = 0;
  for (let at = 0; at < data.length; ) {
    const frame = measureFrame(data, at);
    most += frame.mostBytes;
    at = frame.end;
  }
  try {
    return zstd.decompress(data, Math.min(most, limit));
  } catch (error) {
    throw most > limit ? tooLarge(limit) : error;
  }
}

/** Walks the headers of one frame (RFC 8878, 3.1) to find where it ends and the most that it can hold. */
function measureFrame(data: Buffer, start: number): { end: number; mostBytes: number } {
  const magic = data.readUInt32LE(start);
  if (magic >>> 4 === SKIPPABLE_MAGIC) return { end: start + 8 + data.readUInt32LE(start + 4), mostBytes: 0 };
  if (magic !== FRAME_MAGIC) throw new Error("not a zstd frame");

  const descriptor = data.readUInt8(start + 4);
  const singleSegment = (descriptor >> 5) & 1;
  const sizeBytes = descriptor >> 6 === 0 ? singleSegment : 1 << (descriptor >> 6);
  let at = start + 6 - singleSegment + ((1 << (descriptor & 3)) >> 1);
  const declared =
    sizeBytes > 0 ? data.readUIntLE(at, Math.min(sizeBytes, 6)) + (sizeBytes === 2 ? 256 : 0) : undefined;
  at += sizeBytes;

  let inBlocks = 0;
  for (let last = 0; !last; ) {
    const header = data.readUIntLE(at, 3);
    const [type, size] = [(header >> 1) & 3, header >> 3];
    last = header & 1;
    inBlocks += type === BLOCK_COMPRESSED ? MAX_BLOCK_BYTES : size;
    at += 3 + (type === BLOCK_RUN ? 1 : size);
  }
  const checksumBytes = descriptor & 4;
  return { end: at + checksumBytes, mostBytes: declared ?? inBlocks };
}
