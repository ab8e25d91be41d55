// Node's HTTP/2 gives up a connection at a header value of more than 64 KiB, and no option lifts that. gRPC puts a
// long error in such a value. So these values are taken out before Node sees them, and put back afterwards.
import type { Socket } from "node:net";
import { Duplex } from "node:stream";
import { replaceLongValues } from "../../wire/hpack.js";

const FRAME_HEADER_BYTES = 9;
const MAX_FRAME_BYTES = 16_384;
const [HEADERS, CONTINUATION] = [0x1, 0x9];
const [END_STREAM, END_HEADERS, PADDED, PRIORITY] = [0x1, 0x4, 0x8, 0x20];
/** Like the value that it stands for, it is too large for HPACK's table, so the table ends up the same. */
const PLACEHOLDER_BYTES = 4097;

/** Stands between a socket and the HTTP/2 session on it. */
export class LongHeaderFilter extends Duplex {
  private readonly values = new Map<string, string>();
  private unread: Buffer = Buffer.alloc(0);
  private block: Buffer[] = [];
  private endStream = 0;

  constructor(private readonly socket: Socket) {
    super();
    socket.on("error", (error) => this.destroy(error)).on("close", () => this.push(null));
    socket.setNoDelay().on("data", (chunk: Buffer) => {
      try {
        this.receive(chunk);
      } catch (error) {
        this.destroy(error as Error);
      }
    });
  }

  restore(rawHeaders: string[]): string[] {
    return rawHeaders.map((text) => this.values.get(text) ?? text);
  }

  override _read(): void {}

  override _write(chunk: Buffer, _: BufferEncoding, done: (error?: Error | null) => void): void {
    this.socket.write(chunk, done);
  }

  override _final(done: () => void): void {
    this.socket.end(done);
  }

  private receive(chunk: Buffer): void {
    this.unread = Buffer.concat([this.unread, chunk]);
    while (this.unread.length >= FRAME_HEADER_BYTES) {
      const end = FRAME_HEADER_BYTES + this.unread.readUIntBE(0, 3);
      if (end > this.unread.length) return;
      const frame = this.unread.subarray(0, end);
      this.unread = this.unread.subarray(end);
      if (frame[3] === HEADERS || frame[3] === CONTINUATION) this.collect(frame);
      else this.push(frame);
    }
  }

  private collect(frame: Buffer): void {
    const flags = frame.readUInt8(4);
    const start = FRAME_HEADER_BYTES + (flags & PADDED ? 1 : 0) + (flags & PRIORITY ? 5 : 0);
    this.block.push(frame.subarray(start, frame.length - (flags & PADDED ? frame.readUInt8(FRAME_HEADER_BYTES) : 0)));
    if (frame[3] === HEADERS) this.endStream = flags & END_STREAM;
    if (!(flags & END_HEADERS)) return;
    const block = replaceLongValues(Buffer.concat(this.block.splice(0)), MAX_FRAME_BYTES, (value) => {
      const placeholder = String(this.values.size).padEnd(PLACEHOLDER_BYTES, "#");
      this.values.set(placeholder, value);
      return placeholder;
    });
    this.pushBlock(block, frame.readUInt32BE(5));
  }

  private pushBlock(block: Buffer, streamId: number): void {
    for (let at = 0; at === 0 || at < block.length; at += MAX_FRAME_BYTES) {
      const part = block.subarray(at, at + MAX_FRAME_BYTES);
      const header = Buffer.alloc(FRAME_HEADER_BYTES);
      header.writeUIntBE(part.length, 0, 3);
      header[3] = at === 0 ? HEADERS : CONTINUATION;
      header[4] = (at === 0 ? this.endStream : 0) | (at + part.length === block.length ? END_HEADERS : 0);
      header.writeUInt32BE(streamId, 5);
      this.push(Buffer.concat([header, part]));
    }
  }
}
