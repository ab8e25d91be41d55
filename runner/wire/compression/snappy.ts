// Snappy's framing format: chunks of a type byte, a 3-byte length, a masked CRC-32C and at most 64 KiB of content.
import crc32c from "crc-32/crc32c.js";
import block from "snappyjs";
import { tooLarge } from "../status.js";
import type { Compressor } from "./compressor.js";

const STREAM_START = Buffer.from("\xff\x06\x00\x00sNaPpY", "latin1");
const MAX_CONTENT_BYTES = 65536;
const CHUNK_COMPRESSED = 0;
const CHUNK_PLAIN = 1;
const FIRST_SKIPPABLE_CHUNK = 0x80;

export const snappy: Compressor = { name: "snappy", compress, decompress };

function checksum(content: Uint8Array): number {
  const crc = crc32c.buf(content);
  return (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
}

function compress(data: Uint8Array): Buffer {
  const parts: Uint8Array[] = [STREAM_START];
  for (let at = 0; at < data.length; at += MAX_CONTENT_BYTES) {
    const content = data.subarray(at, at + MAX_CONTENT_BYTES);
    const packed = block.compress(content);
    const header = Buffer.allocUnsafe(8);
    header.writeUInt8(CHUNK_COMPRESSED);
    header.writeUIntLE(packed.length + 4, 1, 3);
    header.writeUInt32LE(checksum(content), 4);
    parts.push(header, packed);
  }
  return Buffer.concat(parts);
}

function decompress(data: Buffer, limit: number): Buffer {
  if (!STREAM_START.equals(data.subarray(0, STREAM_START.length))) throw new Error("no stream identifier");
  const parts: Uint8Array[] = [];
  let total = 0;
  for (let at = STREAM_START.length; at < data.length; ) {
    const type = data.readUInt8(at);
    const end = at + 4 + data.readUIntLE(at + 1, 3);
    if (end > data.length) throw new Error("a chunk is cut short");
    if (type < FIRST_SKIPPABLE_CHUNK) {
      const content = readChunk(type, data.subarray(at + 4, end));
      total += content.length;
      if (total > limit) throw tooLarge(limit);
      parts.push(content);
    }
    at = end;
  }
  return Buffer.concat(parts, total);
}

function readChunk(type: number, chunk: Buffer): Uint8Array {
  if (type > CHUNK_PLAIN) throw new Error("a chunk has a reserved type");
  const content = type === CHUNK_PLAIN ? chunk.subarray(4) : block.uncompress(chunk.subarray(4), MAX_CONTENT_BYTES);
  if (checksum(content) !== chunk.readUInt32LE()) throw new Error("a chunk fails its checksum");
  return content;
}
