// Reading Connect's JSON objects more strictly than JSON.parse does.
import { type Complain, quote } from "../../checks.js";
import { strictUtf8 } from "../../codec.js";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function parseObject(data: Buffer, what: string, complain: Complain): JsonObject | undefined {
  let text: string;
  let value: unknown;
  try {
    text = strictUtf8.decode(data);
    value = JSON.parse(text);
  } catch {
    complain("connect-json-syntax", `${what} is not JSON: ${quote(data.toString("utf8", 0, 100))}`);
    return undefined;
  }
  if (!isObject(value)) {
    complain("connect-json-syntax", `${what} is ${quote(value)}, not an object`);
    return undefined;
  }
  for (const key of duplicateKeys(text))
    complain("connect-json-duplicate-key", `${what} repeats the key ${quote(key)}`);
  return value;
}

export function unknownKeys(object: JsonObject, known: readonly string[]): string[] {
  return Object.keys(object).filter((key) => !known.includes(key));
}

/** The text must be valid JSON, where a string is a key exactly if a colon follows. */
function* duplicateKeys(text: string): Generator<string> {
  const open: Set<string>[] = [];
  for (const [token, string = "", colon] of text.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")\s*(:?)|[{}]/g)) {
    if (token === "{") open.push(new Set());
    else if (token === "}") open.pop();
    else if (colon) {
      const key: string = string.includes("\\") ? JSON.parse(string) : string.slice(1, -1);
      if (open.at(-1)?.has(key)) yield key;
      open.at(-1)?.add(key);
    }
  }
}
