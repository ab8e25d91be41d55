// The status in gRPC's trailers, which gRPC-Web shares.
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { AnySchema } from "@bufbuild/protobuf/wkt";
import { Code } from "../../../gen/connectrpc/conformance/v1/config_pb.js";
import { type Complain, quote } from "../../checks.js";
import { asText, decodePercent, encodeBase64, type Fields } from "../../fields.js";
import type { Ending, Status } from "../../status.js";

const STATUS = "grpc-status";
const MESSAGE = "grpc-message";
const DETAILS = "grpc-status-details-bin";

/** The trailers that end a call: its status, then its own metadata. */
export function encodeStatus({ status, trailers }: Ending): Fields {
  const fields: Fields = new Map([[STATUS, [String(status?.code ?? 0)]]]);
  if (status?.message) fields.set(MESSAGE, [encodeMessage(status.message)]);
  if (status?.details.length) fields.set(DETAILS, [encodeBase64(encodeDetails(status))]);
  for (const [name, values] of trailers) fields.set(name, [...(fields.get(name) ?? []), ...values]);
  return fields;
}

export function hasStatus(fields: Fields): boolean {
  return fields.has(STATUS);
}

/** Undefined means success. */
export function parseStatus(fields: Fields, complain: Complain): Status | undefined {
  const [codes = [], messages = [], details = []] = [STATUS, MESSAGE, DETAILS].map((name) => fields.get(name));
  if (codes.length !== 1) complain("grpc-status-count", `${STATUS} occurs ${codes.length} times`);
  if (messages.length > 1) complain("grpc-message-count", `${MESSAGE} occurs ${messages.length} times`);
  if (details.length > 1) complain("grpc-details-syntax", `${DETAILS} occurs ${details.length} times`);

  const code = codes[0] === undefined ? undefined : parseCode(codes[0], complain);
  const message = messages[0] === undefined ? undefined : parseMessage(messages[0], complain);
  const full = details[0] === undefined ? undefined : parseDetails(details[0], complain);
  if (code === 0 && message) complain("grpc-message-on-success", `status 0 comes with the message ${quote(message)}`);
  if (full) compareDetails(full, code, message, complain);

  if (code === 0) return undefined;
  if (codes.length === 0) {
    return { code: fields.size > 0 ? Code.UNKNOWN : Code.INTERNAL, message: `no ${STATUS} arrived`, details: [] };
  }
  return { code: code ?? Code.UNKNOWN, message: message ?? full?.message ?? "", details: full?.details ?? [] };
}

function parseCode(text: string, complain: Complain): Code | undefined {
  if (!/^\+?\d+$/.test(text) || Number(text) > Code.UNAUTHENTICATED) {
    complain("grpc-status-value", `${STATUS} is ${quote(text)}`);
    return undefined;
  }
  if (String(Number(text)) !== text) complain("grpc-status-form", `${STATUS} is ${quote(text)}`);
  return Number(text);
}

/** Outer spaces are escaped too, since HTTP strips them from a field. */
function encodeMessage(message: string): string {
  return message.replace(/[^ -$&-~]+|^ | $/g, (run) =>
    Buffer.from(run).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
}

/** A broken escape stays as it is: the specification forbids failing on one, or dropping the message. */
function parseMessage(text: string, complain: Complain): string {
  const fault = /[^ -~]|%(?![0-9a-f]{2}).{0,2}/i.exec(text)?.[0];
  if (fault !== undefined) complain("grpc-message-encoding", `${MESSAGE} holds ${quote(fault)} unescaped`);
  return asText(decodePercent(text));
}

// google.rpc.Status is `int32 code = 1; string message = 2; repeated Any details = 3`.
function encodeDetails({ code, message, details }: Status): Uint8Array {
  const writer = new BinaryWriter().tag(1, WireType.Varint).int32(code);
  writer.tag(2, WireType.LengthDelimited).string(message);
  for (const detail of details) writer.tag(3, WireType.LengthDelimited).bytes(toBinary(AnySchema, detail));
  return writer.finish();
}

function parseDetails(text: string, complain: Complain): Status | undefined {
  const status = { code: 0, message: "", details: [] as Status["details"] };
  const reader = new BinaryReader(Buffer.from(text, "base64"));
  try {
    while (reader.pos < reader.len) {
      const [field, type] = reader.tag();
      if (field === 1 && type === WireType.Varint) status.code = reader.int32();
      else if (field === 2 && type === WireType.LengthDelimited)
        status.message = Buffer.from(reader.bytes()).toString();
      else if (field === 3 && type === WireType.LengthDelimited)
        status.details.push(fromBinary(AnySchema, reader.bytes()));
      else reader.skip(type, field);
    }
    return status;
  } catch {
    complain("grpc-details-syntax", `${DETAILS} does not decode as google.rpc.Status`);
    return undefined;
  }
}

function compareDetails(full: Status, code: Code | undefined, message: string | undefined, complain: Complain): void {
  if (code !== undefined && full.code !== code) {
    complain("grpc-details-code", `${DETAILS} has the code ${full.code}, and ${STATUS} is ${code}`);
  }
  if (code === 0 && full.details.length > 0) complain("grpc-details-code", "status 0 comes with details");
  if (message !== undefined && full.message !== message) {
    complain("grpc-details-message", `${DETAILS} has the message ${quote(full.message)}, not ${quote(message)}`);
  }
}
