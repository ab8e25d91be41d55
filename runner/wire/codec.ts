import {
  type DescMessage,
  fromBinary,
  fromJsonString,
  type MessageShape,
  toBinary,
  toJsonString,
} from "@bufbuild/protobuf";
import { conformanceRegistry } from "../contract/registry.js";
import { CODEC_NAMES } from "../contract/transports.js";
import { Code } from "../gen/connectrpc/conformance/v1/config_pb.js";
import { Violation } from "./status.js";

export type CodecName = "proto" | "json";

/** Indexed by the numbers of the Codec enum, whose 0 means proto. */
export const CODEC_BY_NUMBER: readonly CodecName[] = ["proto", ...CODEC_NAMES];

const JSON_OPTIONS = { registry: conformanceRegistry };

/** Throws on bytes that are not UTF-8. */
export const strictUtf8: { decode(bytes: Uint8Array): string } = new TextDecoder("utf-8", { fatal: true });

export function isCodec(name: string): name is CodecName {
  return name === "proto" || name === "json";
}

export function encodeMessage<D extends DescMessage>(
  codec: CodecName,
  schema: D,
  message: MessageShape<D>,
): Uint8Array {
  return codec === "proto" ? toBinary(schema, message) : Buffer.from(toJsonString(schema, message, JSON_OPTIONS));
}

/** Throws Violation, also for a JSON field that the schema lacks. */
export function decodeMessage<D extends DescMessage>(codec: CodecName, schema: D, data: Uint8Array): MessageShape<D> {
  try {
    return codec === "proto" ? fromBinary(schema, data) : fromJsonString(schema, strictUtf8.decode(data), JSON_OPTIONS);
  } catch (error) {
    const reason = (error as Error).message.replace(/(?<=^.{200}).+/s, "...");
    throw new Violation("message-codec", `a message is no ${schema.name} in ${codec}: ${reason}`, Code.INTERNAL);
  }
}
