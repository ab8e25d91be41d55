// The framing that all three protocols share: a flag byte, a 4-byte big-endian length, then that many bytes.
import { tooLarge, Violation } from "./status.js";

const PREFIX_BYTES = 5;

export const FLAG_COMPRESSED = 0x01;
/** Marks Connect's end-stream message. */
export const FLAG_END_STREAM = 0x02;
/** Marks gRPC-Web's trailer frame. */
export const FLAG_TRAILERS = 0x80;

interface Envelope {
  readonly flags: number;
  readonly data: Buffer;
}

/** `length` is what the prefix declares, which a raw body may get wrong on purpose. */
export function encodeEnvelope(flags: number, data: Uint8Array, length: number = data.length): Buffer {
  const envelope = Buffer.allocUnsafe(PREFIX_BYTES + data.length);
  envelope.writeUInt8(flags);
  envelope.writeUInt32BE(length, 1);
  envelope.set(data, PREFIX_BYTES);
  return envelope;
}

/** A limit counts bytes after decompression, and compressing can make a message somewhat larger. */
export function compressedLimit(limit: number): number {
  return limit * 1.25 + 1024;
}

/** Turns chunks cut at any offset back into envelopes, in time linear in their size. */
export class EnvelopeDecoder {
  private pending: Buffer[] = [];
  private size = 0;
  private needed = PREFIX_BYTES;

  constructor(private readonly limit: number = Number.POSITIVE_INFINITY) {}

  push(chunk: Buffer): void {
    this.pending.push(chunk);
    this.size += chunk.length;
  }

  /** The next whole envelope, if there is one. Throws CallFailure as soon as a length is past the limit. */
  next(): Envelope | undefined {
    if (this.size < this.needed) return undefined;
    const bytes = this.pending.length === 1 ? (this.pending[0] as Buffer) : Buffer.concat(this.pending);
    const flags = bytes.readUInt8();
    const length = bytes.readUInt32BE(1);
    if (length > (flags === 0 ? this.limit : compressedLimit(this.limit))) throw tooLarge(this.limit);
    const end = PREFIX_BYTES + length;
    if (this.size < end) {
      this.pending = [bytes];
      this.needed = end;
      return undefined;
    }
    this.size -= end;
    this.pending = this.size > 0 ? [bytes.subarray(end)] : [];
    this.needed = PREFIX_BYTES;
    return { flags, data: bytes.subarray(PREFIX_BYTES, end) };
  }

  /** Call once the body has ended and `next` has nothing more. Throws Violation if it ended inside an envelope. */
  end(): void {
    if (this.size === 0) return;
    const where =
      this.size < PREFIX_BYTES
        ? `${this.size} of the ${PREFIX_BYTES} bytes of a prefix`
        : `${this.size - PREFIX_BYTES} of the ${this.needed - PREFIX_BYTES} bytes of a message`;
    throw new Violation("envelope-cut", `the body ended after ${where}`);
  }
}
