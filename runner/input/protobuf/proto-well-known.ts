// Well-known types that are not written as a mapping of their fields.
import { type DescMessage, fromJson, type JsonValue, type Message } from "@bufbuild/protobuf";
import { expected } from "../yaml/typed-scalar.js";
import type { YamlFile } from "../yaml/yaml-file.js";
import type { YamlNode } from "../yaml/yaml-node.js";

/** The kinds of node that hold the type's protobuf JSON. */
const JSON_FORMS = new Map<string, readonly YamlNode["kind"][]>([
  ["google.protobuf.Duration", ["scalar"]],
  ["google.protobuf.Timestamp", ["scalar"]],
  ["google.protobuf.FieldMask", ["scalar"]],
  ["google.protobuf.Struct", ["map"]],
  ["google.protobuf.ListValue", ["list"]],
  ["google.protobuf.Value", ["scalar", "list", "map"]],
]);

const SECOND = 1_000_000_000n;
const NANOSECONDS: Readonly<Record<string, bigint>> = {
  h: 3600n * SECOND,
  m: 60n * SECOND,
  s: SECOND,
  ms: 1_000_000n,
  us: 1000n,
  ns: 1n,
};
const DURATION_PART = /(\d{1,21})(?:\.(\d{1,9}))?(ms|us|ns|h|m|s)/gy;

export function hasJsonForm(schema: DescMessage): boolean {
  return JSON_FORMS.has(schema.typeName);
}

/** The message, or undefined if the node is not in a special form of its type. */
export function readWellKnown(file: YamlFile, schema: DescMessage, node: YamlNode): Message | undefined {
  if (!JSON_FORMS.get(schema.typeName)?.includes(node.kind)) return undefined;
  const isDuration = schema.typeName === "google.protobuf.Duration" && node.kind === "scalar";
  try {
    return fromJson(schema, isDuration ? inSeconds(node.text) : jsonOf(node));
  } catch {
    throw expected(file, node, `a ${schema.typeName} as protobuf JSON writes it`);
  }
}

/** In this dialect only a decimal number is a number. */
function jsonOf(node: YamlNode): JsonValue {
  if (node.kind === "list") return node.items.map(jsonOf);
  if (node.kind === "map") return Object.fromEntries(node.entries.map(({ key, value }) => [key.text, jsonOf(value)]));
  return /^0[xo]/.test(node.text) ? node.text : node.value;
}

/** Turns "1h30m" or "5ms" into seconds, the only unit of protobuf JSON. Anything else is left as it is. */
function inSeconds(text: string): string {
  const unsigned = text.replace(/^-/, "");
  if (unsigned === "" || unsigned.replace(DURATION_PART, "") !== "") return text;
  let total = 0n;
  for (const [, whole = "", fraction = "", unit = ""] of unsigned.matchAll(DURATION_PART)) {
    total += (BigInt(whole + fraction) * (NANOSECONDS[unit] ?? 0n)) / 10n ** BigInt(fraction.length);
  }
  return `${unsigned === text ? "" : "-"}${total / SECOND}.${String(total % SECOND).padStart(9, "0")}s`;
}
