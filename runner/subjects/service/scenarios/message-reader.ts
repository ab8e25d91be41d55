// The messages and field paths in a scenario, checked against the service's schema.
import { type DescMessage, type Message, type Registry, ScalarType, toJson } from "@bufbuild/protobuf";
import { quote } from "../../../input/input-error.js";
import { fieldNamed, type Member, readMessage } from "../../../input/protobuf/proto-yaml.js";
import { didYouMeanOrList } from "../../../input/suggest.js";
import { readText } from "../../../input/yaml/typed-scalar.js";
import type { YamlFile } from "../../../input/yaml/yaml-file.js";
import { textNode, type YamlNode } from "../../../input/yaml/yaml-node.js";
import { isObject, type Json, type Path } from "../../../recording/json.js";
import { EMPTY_MAP, type Template, type Values } from "./scenario.js";
import { fillNode, type Scope, variablesIn } from "./variables.js";

const PATH = /^(?:[^.[\]]+|\[\d+\])(?:\.[^.[\]]+|\[\d+\])*$/;

/** All of the message is checked now, except for the values that variables will give. */
export function messageTemplate(
  scope: Scope,
  schema: DescMessage,
  node: YamlNode,
  registry: Registry,
): Template<Message> {
  scope.check(node);
  const options = { registry, shorthand: true, nullUnsets: true };
  if (!hasVariable(node)) readMessage(scope.file.withRoot(node), schema, [], { ...options, rewrite: withPlaceholders });
  return (values) => readMessage(scope.file.withRoot(fillNode(node, values)), schema, [], options);
}

/** The fields that `node` writes, in protobuf JSON, including those that it sets to their default. */
export function someFieldsTemplate(
  scope: Scope,
  schema: DescMessage,
  node: YamlNode,
  registry: Registry,
): Template<Json> {
  const message = messageTemplate(scope, schema, node, registry);
  return (values: Values) =>
    writtenPart(
      schema,
      fillNode(node, values),
      toJson(schema, message(values), { registry, alwaysEmitImplicit: true }),
    );
}

function writtenPart(schema: DescMessage | undefined, node: YamlNode, json: Json): Json {
  if (!schema) return json;
  if (isWellKnown(schema)) return withEmptyMaps(json);
  if (node.kind === "list" && Array.isArray(json)) {
    return node.items.map((item, index) => writtenPart(schema, item, json[index] ?? null));
  }
  if (node.kind !== "map" || !isObject(json)) return json;
  const entries = node.entries.map(({ key, value }) => {
    // Any other key is an extension, which is expected whole.
    const { jsonName = key.text, message, fieldKind } = fieldNamed(schema, key.text) ?? {};
    const whole = json[jsonName] ?? null;
    if (fieldKind !== "map" || value.kind !== "map" || !isObject(whole)) {
      return [jsonName, writtenPart(message, value, whole)];
    }
    if (value.entries.length === 0) return [jsonName, EMPTY_MAP];
    const written = new Map(value.entries.map((entry) => [entry.key.text, entry.value]));
    const parts = Object.entries(whole).map(([name, item]) => {
      const itemNode = written.get(name);
      return [name, itemNode ? writtenPart(message, itemNode, item) : item];
    });
    return [jsonName, Object.fromEntries(parts)];
  });
  return Object.fromEntries(entries);
}

/** The objects in a Struct are maps. */
function withEmptyMaps(json: Json): Json {
  if (Array.isArray(json)) return json.map(withEmptyMaps);
  if (!isObject(json)) return json;
  const entries = Object.entries(json).map(([key, item]) => [key, withEmptyMaps(item)]);
  return entries.length === 0 ? EMPTY_MAP : Object.fromEntries(entries);
}

/** `order.items[0].sku`, with fields under their JSON names. `.` is the whole. With no schema, any key may follow. */
export function readPath(file: YamlFile, node: YamlNode, schema: DescMessage | undefined): Path {
  const text = readText(file, node);
  if (text === ".") return [];
  if (!PATH.test(text)) throw file.errorOn(node, `${quote(text)} is no path. Write it as in order.items[0].sku.`);
  const keys = [...text.matchAll(/\[(\d+)\]|[^.[\]]+/g)].map(([name, index]) => (index ? Number(index) : name));
  const walk = ([key, ...rest]: Path, owner: DescMessage | undefined): Path => {
    if (key === undefined) return [];
    if (!owner || isWellKnown(owner)) return [key, ...rest];
    const field = typeof key === "string" ? fieldNamed(owner, key) : undefined;
    const known = owner.fields.map(({ jsonName }) => jsonName);
    const hint = didYouMeanOrList(String(key), known, "Its fields are");
    if (!field) throw file.errorOn(node, `${owner.name} has no field ${quote(String(key))}.${hint}`);
    if (field.fieldKind === "list" && typeof rest[0] === "string") {
      throw file.errorOn(node, `${field.jsonName} is a list. Pick an entry, as in ${field.jsonName}[0].`);
    }
    const entry = field.fieldKind === "list" || field.fieldKind === "map" ? rest.splice(0, 1) : [];
    if (!field.message && rest.length > 0) throw file.errorOn(node, `${field.jsonName} has no fields.`);
    return [field.jsonName, ...entry, ...walk(rest, field.message)];
  };
  return walk(keys, schema);
}

/** Most of these have a JSON form of their own, which does not follow their fields. */
function isWellKnown({ typeName }: DescMessage): boolean {
  return typeName.startsWith("google.protobuf.");
}

function hasVariable(node: YamlNode): boolean {
  return variablesIn(node).length > 0;
}

/** Puts a value of the field's type where a variable stands. */
function withPlaceholders(field: Member, node: YamlNode): YamlNode {
  const { offset } = node;
  if (field.fieldKind === "list" && node.kind === "list") {
    return { ...node, items: node.items.filter((item) => !hasVariable(item)) };
  }
  if (field.fieldKind === "map" && node.kind === "map") {
    return { ...node, entries: node.entries.filter(({ value }) => !hasVariable(value)) };
  }
  if (!hasVariable(node)) return node;
  if (field.fieldKind === "list") return { kind: "list", offset, items: [] };
  if (field.fieldKind === "map") return { kind: "map", offset, entries: [] };
  if (field.fieldKind === "message") return { kind: "scalar", offset, text: "", value: null };
  if (field.fieldKind === "enum") return textNode(field.enum.values[0]?.name ?? "0", offset);
  return { kind: "scalar", offset, text: field.scalar === ScalarType.BYTES ? "" : "0", value: false };
}
