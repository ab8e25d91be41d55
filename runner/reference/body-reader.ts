import { type Compressor, decompress } from "../wire/compression/index.js";
import { compressedLimit, EnvelopeDecoder, FLAG_COMPRESSED } from "../wire/envelope.js";
import { TextBodyDecoder } from "../wire/protocols/grpc-web/text.js";
import { tooLarge, Violation } from "../wire/status.js";
import type { Inbox } from "./inbox.js";

/** One message or end frame, decompressed. */
export interface Frame {
  readonly data: Buffer;
  readonly compressed: boolean;
  readonly last: boolean;
}

export interface BodyFormat {
  readonly compressor: Compressor | undefined;
  /** On one message, after decompression. */
  readonly limit: number;
  /** The flag of the end frame, if this body has one. */
  readonly endFlag?: number | undefined;
  readonly text?: boolean | undefined;
}

/** Takes a message that has no envelope: a Connect unary body, or the message in a query. */
export function bareFrame(data: Buffer, { compressor, limit }: BodyFormat): Frame {
  if (compressor) return { data: decompress(compressor, data, limit), compressed: true, last: false };
  if (data.length > limit) throw tooLarge(limit);
  return { data, compressed: false, last: false };
}

export async function readBareBody(inbox: Inbox, format: BodyFormat): Promise<Frame> {
  const chunks: Buffer[] = [];
  const most = format.compressor ? compressedLimit(format.limit) : format.limit;
  for (let chunk = await inbox.read(); chunk; chunk = await inbox.read()) {
    if (inbox.bytesReceived > most) throw tooLarge(format.limit);
    chunks.push(chunk);
  }
  return bareFrame(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks), format);
}

/** Reads an enveloped body one frame at a time. */
export class FrameReader {
  private readonly envelopes: EnvelopeDecoder;
  private readonly text: TextBodyDecoder | undefined;

  constructor(
    private readonly inbox: Inbox,
    private readonly format: BodyFormat,
  ) {
    this.envelopes = new EnvelopeDecoder(format.limit);
    this.text = format.text ? new TextBodyDecoder() : undefined;
  }

  /** Undefined at the end of the body. Throws CallFailure. */
  async next(): Promise<Frame | undefined> {
    for (;;) {
      const envelope = this.envelopes.next();
      if (envelope) return this.open(envelope.flags, envelope.data);
      const chunk = await this.inbox.read();
      const bytes = chunk ? (this.text?.push(chunk) ?? chunk) : this.text?.end();
      if (bytes?.length) this.envelopes.push(bytes);
      else if (!chunk) break;
    }
    this.envelopes.end();
    return undefined;
  }

  private open(flags: number, data: Buffer): Frame {
    const { compressor, limit, endFlag = 0 } = this.format;
    if (flags & ~(FLAG_COMPRESSED | endFlag)) {
      throw new Violation("envelope-flags", `an envelope has the flags 0x${flags.toString(16).padStart(2, "0")}`);
    }
    const last = (flags & endFlag) !== 0;
    if (!(flags & FLAG_COMPRESSED)) return { data, compressed: false, last };
    if (!compressor)
      throw new Violation("envelope-flags", "an envelope is marked compressed, but no encoding is declared");
    return { data: decompress(compressor, data, limit), compressed: true, last };
  }
}
