// Turns the short ways to write a case into connectconformance's format. Each is an error in that format, so a file
// written for connectconformance keeps its meaning.
import type { DescField, DescMessage } from "@bufbuild/protobuf";
import { ClientCompatRequestSchema } from "../../gen/connectrpc/conformance/v1/client_compat_pb.js";
import {
  ConformancePayload_RequestInfoSchema,
  HeaderSchema,
  MessageContentsSchema,
} from "../../gen/connectrpc/conformance/v1/service_pb.js";
import { TestCaseSchema } from "../../gen/connectrpc/conformance/v1/suite_pb.js";
import { fieldNamed, unknownKey } from "../../input/protobuf/proto-yaml.js";
import { expected } from "../../input/yaml/typed-scalar.js";
import type { YamlFile } from "../../input/yaml/yaml-file.js";
import { entryOf, isNull, textNode, type YamlEntry, type YamlMap, type YamlNode } from "../../input/yaml/yaml-node.js";

/** The types that a message without "@type" has, by where it stands. */
interface InferredTypes {
  readonly request: DescMessage | undefined;
  readonly rawBody: DescMessage | undefined;
}

const CASE_KEYS = [
  "name",
  ...[...TestCaseSchema.fields, ...ClientCompatRequestSchema.fields].map(({ jsonName }) => jsonName),
];

const AXIS_FIELDS = ["protocol", "httpVersion", "codec", "compression"];
const ADDRESS_FIELDS = ["host", "port"];

const INFERRED_FIELDS = new Map<DescField, keyof InferredTypes>([
  [ClientCompatRequestSchema.field.requestMessages, "request"],
  [ConformancePayload_RequestInfoSchema.field.requests, "request"],
  [MessageContentsSchema.field.binaryMessage, "rawBody"],
]);

function entry(key: string, value: YamlNode, offset = value.offset): YamlEntry {
  return { key: textNode(key, offset), value };
}

/** Moves `name`, and the request's fields that stand directly on the case, under `request`. */
export function nestRequest(file: YamlFile, node: YamlNode): { testCase: YamlMap; request: YamlMap } {
  if (node.kind !== "map") throw expected(file, node, "a case");
  const own: YamlEntry[] = [];
  let moved: YamlEntry[] = [];
  for (const item of node.entries) {
    const { key, value } = item;
    const field = fieldNamed(TestCaseSchema, key.text);
    if (field === TestCaseSchema.field.request) {
      if (value.kind === "map") moved = moved.concat(value.entries);
      else if (!isNull(value)) throw expected(file, value, "a mapping");
    } else if (field) own.push(item);
    else if (key.text === "name") moved.push(entry("testName", value, key.offset));
    else if (fieldNamed(ClientCompatRequestSchema, key.text)) moved.push(unlessSetByRunner(file, item));
    else throw unknownKey(file, item, "a case", CASE_KEYS);
  }
  const request = { ...node, entries: moved };
  return { testCase: { ...node, entries: [entry("request", request), ...own] }, request };
}

/** Under `request` such a field has to pass, as it does with connectconformance. */
function unlessSetByRunner(file: YamlFile, item: YamlEntry): YamlEntry {
  const name = fieldNamed(ClientCompatRequestSchema, item.key.text)?.jsonName ?? "";
  if (![...AXIS_FIELDS, ...ADDRESS_FIELDS].includes(name)) return item;
  const hint = AXIS_FIELDS.includes(name) ? ` To narrow the case, use ${name}s.` : "";
  throw file.errorOn(item.key, `${name} has no effect, as the runner sets it for each run.${hint}`);
}

/** Writes out headers given as a mapping, and adds "@type" where the method implies it. */
export function rewriteField(field: DescField, node: YamlNode, types: InferredTypes): YamlNode {
  if (field.message === HeaderSchema && node.kind === "map") return headerList(node);
  const place = INFERRED_FIELDS.get(field);
  const type = place && types[place];
  if (!type) return node;
  return node.kind === "list" ? { ...node, items: node.items.map((item) => typed(item, type)) } : typed(node, type);
}

function headerList({ entries, offset }: YamlMap): YamlNode {
  const items = entries.map(({ key, value }): YamlNode => {
    const values: YamlNode = value.kind === "list" ? value : { kind: "list", offset: value.offset, items: [value] };
    return { kind: "map", offset: key.offset, entries: [entry("name", key), entry("value", values)] };
  });
  return { kind: "list", offset, items };
}

function typed(node: YamlNode, type: DescMessage): YamlNode {
  if (node.kind !== "map" || entryOf(node, "@type")) return node;
  return { ...node, entries: [entry("@type", textNode(type.typeName, node.offset)), ...node.entries] };
}
