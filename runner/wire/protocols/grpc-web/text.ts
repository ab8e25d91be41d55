import { Violation } from "../../status.js";

/** Decodes an `application/grpc-web-text` body: base64 that may be padded wherever the sender flushed. */
export class TextBodyDecoder {
  private rest = "";

  push(chunk: Buffer): Buffer {
    const text = this.rest + chunk.toString("latin1");
    if (/[^A-Za-z0-9+/=]/.test(text)) throw new Violation("message-codec", "the body is not base64 text");
    const whole = text.length - (text.length % 4);
    this.rest = text.slice(whole);
    const runs = text.slice(0, whole).split(/=+/);
    return Buffer.concat(runs.map((run) => Buffer.from(run, "base64")));
  }

  /** The bytes of a last group that has no padding. */
  end(): Buffer {
    const last = Buffer.from(this.rest, "base64");
    this.rest = "";
    return last;
  }
}

export function encodeText(bytes: Buffer): Buffer {
  return Buffer.from(bytes.toString("base64"), "latin1");
}
