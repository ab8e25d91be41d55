// The framing on a program's stdin and stdout: a 4-byte big-endian length, then that many bytes.

const PREFIX_BYTES = 4;

/** The byte stream is not a sequence of frames. The message completes a sentence about the writer. */
export class FrameError extends Error {}

/** Frames the concatenation of `parts`. Protobuf reads concatenated encodings as one merged message. */
export function encodeFrame(...parts: Uint8Array[]): Buffer {
  const frame = Buffer.concat([Buffer.alloc(PREFIX_BYTES), ...parts]);
  frame.writeUInt32BE(frame.length - PREFIX_BYTES);
  return frame;
}

/** Turns chunks cut at any offset back into frames, in time linear in their size. */
export class FrameDecoder {
  private chunks: Buffer[] = [];
  private buffered = 0;
  private declared: number | undefined;

  constructor(public maxBytes: number) {}

  /** Yields the frames that `chunk` completes. Throws FrameError at a length past the limit. */
  *push(chunk: Buffer): Generator<Buffer> {
    this.chunks.push(chunk);
    this.buffered += chunk.length;
    while (this.buffered >= (this.declared ?? PREFIX_BYTES)) {
      if (this.declared === undefined) {
        this.declared = this.checkedLength(this.take(PREFIX_BYTES));
      } else {
        const frame = this.take(this.declared);
        this.declared = undefined;
        yield frame;
      }
    }
  }

  /** How far an unfinished frame has got, if there is one. */
  get progress(): string | undefined {
    if (this.declared !== undefined) return `${this.buffered} of the ${this.declared} bytes of a frame`;
    return this.buffered > 0 ? `${this.buffered} of the ${PREFIX_BYTES} bytes of a frame's length` : undefined;
  }

  /** Throws FrameError if the stream ended inside a frame. */
  end(): void {
    if (this.progress) throw new FrameError(`closed its output after ${this.progress}; flush before exiting`);
  }

  private checkedLength(prefix: Buffer): number {
    const length = prefix.readUInt32BE();
    if (length <= this.maxBytes) return length;
    const start = Buffer.concat([prefix, ...this.chunks], Math.min(PREFIX_BYTES + this.buffered, 80));
    const text = /^[\t\r\n -~]{4,}/.exec(start.toString("latin1"))?.[0];
    throw new FrameError(
      text === undefined
        ? `declared a frame of ${length} bytes, and the limit is ${this.maxBytes}`
        : `wrote the text ${JSON.stringify(text)} where a frame should start; stdout is for frames, log to stderr`,
    );
  }

  private take(count: number): Buffer {
    const [first] = this.chunks;
    const all = first && this.chunks.length === 1 ? first : Buffer.concat(this.chunks);
    this.buffered -= count;
    this.chunks = this.buffered > 0 ? [all.subarray(count)] : [];
    return all.subarray(0, count);
  }
}
