import { type BodyScript, type Cut, CutKind } from "../gen/rpcparity/v1/wire_pb.js";
import { encodeEnvelope, FLAG_COMPRESSED } from "../wire/envelope.js";
import { CONNECT_UNARY, type Dialect } from "../wire/protocols/dialect.js";
import { encodeText } from "../wire/protocols/grpc-web/text.js";
import type { Exchange } from "./exchange.js";

/** The bytes that stand for one message in a body. */
export function frameMessage(
  dialect: Dialect,
  compressor: { compress(data: Uint8Array): Uint8Array } | undefined,
  message: Uint8Array,
): Buffer {
  const data = compressor?.compress(message) ?? message;
  if (dialect === CONNECT_UNARY) return Buffer.from(data.buffer, data.byteOffset, data.length);
  return encodeEnvelope(compressor ? FLAG_COMPRESSED : 0, data);
}

/** Sends a body message by message, in the pieces and up to the cut that a script asks for. */
export class BodyWriter {
  /** The script has stopped the body, and nothing more is sent. */
  isCut = false;
  private messages = 0;
  private pieces = 0;
  private bytesTowardCut = 0;

  /** `text` sends base64, padded at every flush. */
  constructor(
    private readonly exchange: Exchange,
    private readonly script: BodyScript | undefined,
    private readonly text = false,
  ) {}

  /** Resolves once the transport has room for more. */
  async write(message: Buffer): Promise<void> {
    const { over, output } = this.exchange;
    if (this.isCut || over.tripped) return;
    if (this.script) await this.writeScripted(message, this.script);
    else if (!output.write(this.encode(message))) await over.until((done) => output.once("drain", done));
  }

  /** Resolves once everything written has been given to the socket. */
  async flush(): Promise<void> {
    const { over, output } = this.exchange;
    if (output.writableFinished) return;
    await over.until((done) => (output.writableEnded ? output.once("finish", done) : output.write("", done)));
  }

  async end(last?: Buffer): Promise<void> {
    if (this.script) {
      if (last) await this.write(last);
      if (this.script.cut) await this.cut(this.script.cut);
      else if (!this.exchange.over.tripped) this.exchange.end();
    } else if (!this.exchange.over.tripped) {
      this.exchange.end(last && this.encode(last));
    }
  }

  async cut({ kind, http2Code, delayMs }: Cut): Promise<void> {
    if (this.isCut) return;
    if (delayMs > 0) await this.exchange.over.sleep(delayMs);
    if (this.exchange.over.tripped) return;
    this.isCut = true;
    if (kind === CutKind.RESET) this.exchange.reset(http2Code);
    else if (kind === CutKind.DISCONNECT) await this.exchange.disconnect(undefined);
    else if (kind === CutKind.GOAWAY) await this.exchange.disconnect(http2Code);
    else this.exchange.end();
  }

  private async writeScripted(message: Buffer, { cut, pieceSizes, pieceDelayMs }: BodyScript): Promise<void> {
    const { over, output } = this.exchange;
    const counted = cut !== undefined && this.messages++ >= cut.afterMessages;
    const sent = counted ? message.subarray(0, cut.afterBytes - this.bytesTowardCut) : message;
    if (counted) this.bytesTowardCut += sent.length;
    for (let at = 0; at < sent.length && !over.tripped; ) {
      const size = pieceSizes[Math.min(this.pieces++, pieceSizes.length - 1)] || sent.length;
      const piece = this.encode(sent.subarray(at, at + size));
      at += size;
      await over.until((done) => output.write(piece, () => setImmediate(done)));
      if (pieceDelayMs > 0) await over.sleep(pieceDelayMs);
    }
    if (cut && sent.length < message.length) await this.cut(cut);
  }

  private encode(bytes: Buffer): Buffer {
    return this.text ? encodeText(bytes) : bytes;
  }
}
