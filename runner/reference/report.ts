import { create, type DescMessage } from "@bufbuild/protobuf";
import {
  type WireComplaint,
  WireComplaintSchema,
  type WireReport,
  WireReportSchema,
} from "../gen/rpcparity/v1/wire_pb.js";
import { CHECKS, type CheckId, type Complain } from "../wire/checks.js";
import { type CodecName, decodeMessage, encodeMessage } from "../wire/codec.js";
import type { Fields } from "../wire/fields.js";

const MAX_COMPLAINTS_PER_CHECK = 10;

/** What a reference side has noticed on the wire during one call. */
export class CallReport {
  readonly complaints: WireComplaint[] = [];
  readonly trace: Trace | undefined;
  /** See rpcparity.v1.WireReport. */
  arrivalsBlurred = false;

  constructor(traced: boolean) {
    this.trace = traced ? new Trace() : undefined;
  }

  readonly complain: Complain = (check, message) => this.add(check, message, CHECKS[check].beyondCompat);

  /** For input that connectconformance does not examine, whichever check it then fails. */
  readonly complainBeyondCompat: Complain = (check, message) => this.add(check, message, true);

  toMessage(): WireReport | undefined {
    const { complaints, trace, arrivalsBlurred } = this;
    if (complaints.length === 0 && !trace && !arrivalsBlurred) return undefined;
    return create(WireReportSchema, { complaints, trace: trace?.lines, arrivalsBlurred });
  }

  private add(check: CheckId, message: string, beyondCompat: boolean): void {
    const earlier = this.complaints.filter((complaint) => complaint.check === check);
    if (earlier.length >= MAX_COMPLAINTS_PER_CHECK || earlier.some((complaint) => complaint.message === message))
      return;
    const { rule, level } = CHECKS[check];
    this.complaints.push(create(WireComplaintSchema, { check, message, rule, level, beyondCompat }));
  }
}

/** `>` is from the client and `<` from the server. */
type Direction = ">" | "<";

const MAX_LINES = 300;
const MAX_MESSAGES = 50;
const MAX_LINE_CHARACTERS = 1000;
const MAX_DECODED_BYTES = 16 * 1024;

export class Trace {
  readonly lines: string[] = [];
  private messages = 0;

  line(direction: Direction, text: string): void {
    if (this.lines.length > MAX_LINES) return;
    const shown = text.length > MAX_LINE_CHARACTERS ? `${text.slice(0, MAX_LINE_CHARACTERS)}...` : text;
    const escaped = shown.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
    this.lines.push(`${direction} ${this.lines.length === MAX_LINES ? "(the rest is left out)" : escaped}`);
  }

  fields(direction: Direction, title: string, fields: Fields): void {
    this.line(direction, title);
    for (const [name, values] of fields) for (const value of values) this.line(direction, `${name}: ${value}`);
  }

  /** Shows bytes that are no message of the method, such as an end frame or a raw body. */
  bytes(direction: Direction, title: string, data: Buffer): void {
    this.line(direction, `${title}, ${data.length} bytes: ${data.toString("utf8", 0, MAX_LINE_CHARACTERS)}`);
  }

  /** `data` is the message after any decompression. */
  message(direction: Direction, codec: CodecName, schema: DescMessage, data: Uint8Array, compressed: boolean): void {
    if (++this.messages > MAX_MESSAGES) {
      if (this.messages === MAX_MESSAGES + 1) this.line(direction, "(further messages are left out)");
      return;
    }
    const title = `message, ${data.length} bytes${compressed ? " before compression" : ""}`;
    this.line(direction, data.length > MAX_DECODED_BYTES ? title : `${title}: ${describe(codec, schema, data)}`);
  }
}

function describe(codec: CodecName, schema: DescMessage, data: Uint8Array): string {
  try {
    const json = codec === "json" ? data : encodeMessage("json", schema, decodeMessage(codec, schema, data));
    return Buffer.from(json).toString();
  } catch {
    return `hex ${data.toHex()}`;
  }
}
