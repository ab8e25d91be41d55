// The query of a Connect GET request.
import type { CodecName } from "../../codec.js";
import { asText, decodePercent, type Fields, firstValue } from "../../fields.js";

/** The order that the specification recommends, for the sake of shared caches. */
export const QUERY_ORDER: readonly string[] = ["connect", "base64", "compression", "encoding", "message"];

/** `message` is already compressed, if a compression is named. */
export function encodeQuery(codec: CodecName, compression: string | undefined, message: Buffer): string {
  if (codec === "json" && !compression) {
    return `connect=v1&encoding=json&message=${encodeURIComponent(message.toString())}`;
  }
  const named = compression ? `&compression=${compression}` : "";
  return `connect=v1&base64=1${named}&encoding=${codec}&message=${message.toString("base64url")}`;
}

/** Names keep their case. As in any Fields a character is a byte, so a binary message survives. */
export function parseQuery(query: string): Fields {
  const parameters: Fields = new Map();
  for (const pair of query.split("&").filter(Boolean)) {
    const [name = "", ...value] = pair.replaceAll("+", " ").split("=").map(decodePercent);
    const key = asText(name);
    parameters.getOrInsert(key, []).push(value.join("="));
  }
  return parameters;
}

export function isBase64Query(parameters: Fields): boolean {
  return firstValue(parameters, "base64") === "1";
}

export function messageOfQuery(parameters: Fields): Buffer | undefined {
  const message = firstValue(parameters, "message");
  return message === undefined ? undefined : Buffer.from(message, isBase64Query(parameters) ? "base64url" : "latin1");
}
