// Reads protobuf messages from YAML, in the dialect of connectconformance's suites and feature files.
import { create, type DescField, type DescMessage, type MessageShape, type Registry } from "@bufbuild/protobuf";
import { isFieldError, type ReflectMessage, reflect } from "@bufbuild/protobuf/reflect";
import { AnySchema, anyPack, isWrapperDesc } from "@bufbuild/protobuf/wkt";
import { printable, quote } from "./input-error.js";
import { expected, readEnum, readScalar, readText } from "./proto-scalar.js";
import { hasJsonForm, readWellKnown } from "./proto-well-known.js";
import { didYouMean } from "./suggest.js";
import type { YamlFile } from "./yaml-file.js";
import { entryOf, isNull, withoutKeys, type YamlEntry, type YamlNode } from "./yaml-node.js";

export interface ReadOptions {
  /** The types that an `Any` may hold. */
  readonly registry: Registry;
  /** Also accept enum values without their prefix and in any letter case, and bytes as `{text}` or `{hex}`. */
  readonly shorthand?: boolean;
  /** Turns a field's value into the dialect before it is read. */
  readonly rewrite?: (field: DescField, value: YamlNode) => YamlNode;
}

/** The message at `keys`. Nothing there, or a null, gives an empty message. */
export function readMessage<Schema extends DescMessage>(
  file: YamlFile,
  schema: Schema,
  keys: readonly PropertyKey[],
  options: ReadOptions,
): MessageShape<Schema> {
  const node = file.nodeAt(keys);
  return node
    ? (new MessageReader(file, options).message(schema, node).message as MessageShape<Schema>)
    : create(schema);
}

/** A key is a field's JSON name, its proto name or its number. */
export function fieldNamed(schema: DescMessage, key: string): DescField | undefined {
  return schema.fields.find(({ jsonName, name, number }) => key === jsonName || key === name || key === String(number));
}

/** Where a field stands, or the nearest value around it. `path` holds JSON names of fields and list positions. */
export function placeOf(node: YamlNode, schema: DescMessage | undefined, path: readonly (string | number)[]): YamlNode {
  const [step, ...rest] = path;
  if (node.kind === "list" && typeof step === "number") return placeOf(node.items[step] ?? node, schema, rest);
  const field = schema && typeof step === "string" ? fieldNamed(schema, step) : undefined;
  if (node.kind !== "map" || !field) return node;
  const entry = node.entries.find(({ key }) => fieldNamed(field.parent, key.text) === field);
  if (!entry) return node;
  return rest.length === 0 ? entry.key : placeOf(entry.value, field.message, rest);
}

/** The error for a key that is none of `known`. */
export function unknownKey(file: YamlFile, { key }: YamlEntry, owner: string, known: readonly string[]): Error {
  const hint = didYouMean(key.text, known) || (known.length > 0 ? ` The keys here are: ${known.join(", ")}.` : "");
  return file.errorOn(key, `unknown key ${quote(key.text)} in ${owner}.${hint}`);
}

class MessageReader {
  readonly #file: YamlFile;
  readonly #options: ReadOptions;

  constructor(file: YamlFile, options: ReadOptions) {
    this.#file = file;
    this.#options = options;
  }

  message(schema: DescMessage, node: YamlNode): ReflectMessage {
    const target = reflect(schema);
    // Unlike in protobuf JSON, a null makes the message present and empty.
    if (isNull(node) && schema.typeName !== "google.protobuf.Value") return target;
    const wellKnown = readWellKnown(this.#file, schema, node);
    if (wellKnown) return reflect(schema, wellKnown);
    if (schema.typeName === AnySchema.typeName) return this.#any(node);
    if (isWrapperDesc(schema) && node.kind === "scalar") {
      target.set(schema.fields[0], this.#single(schema.fields[0], node));
      return target;
    }
    if (node.kind !== "map") throw expected(this.#file, node, `a mapping (${schema.name})`);
    const given = new Map<object, string>();
    for (const entry of node.entries) {
      const field = fieldNamed(schema, entry.key.text);
      if (!field)
        throw unknownKey(
          this.#file,
          entry,
          schema.name,
          schema.fields.map(({ jsonName }) => jsonName),
        );
      const rival = given.get(field.oneof ?? field);
      if (rival) throw this.#file.errorOn(entry.key, `give only one of ${quote(rival)} and ${quote(entry.key.text)}.`);
      given.set(field.oneof ?? field, entry.key.text);
      try {
        this.#setField(target, field, this.#options.rewrite?.(field, entry.value) ?? entry.value);
      } catch (error) {
        // The library's own checks: an unknown number in a closed enum, half a surrogate pair in text.
        throw isFieldError(error) ? this.#file.errorOn(entry.key, `${printable(error.message)}.`) : error;
      }
    }
    return target;
  }

  #setField(target: ReflectMessage, field: DescField, node: YamlNode): void {
    if (field.fieldKind === "list") {
      if (node.kind !== "list") throw expected(this.#file, node, `a list for ${field.jsonName}`);
      const list = target.get(field);
      for (const item of node.items) list.add(this.#single(field, item));
    } else if (field.fieldKind === "map") {
      if (node.kind !== "map") throw expected(this.#file, node, `a mapping for ${field.jsonName}`);
      const map = target.get(field);
      for (const { key, value } of node.entries) {
        map.set(readScalar(this.#file, key, field.mapKey, false), this.#single(field, value));
      }
    } else {
      target.set(field, this.#single(field, node));
    }
  }

  #single(field: DescField, node: YamlNode): unknown {
    const shorthand = this.#options.shorthand ?? false;
    if (field.message) return this.message(field.message, node);
    if (field.enum) return readEnum(this.#file, node, field.enum, shorthand);
    return readScalar(this.#file, node, field.scalar, shorthand);
  }

  #any(node: YamlNode): ReflectMessage {
    const type = entryOf(node, "@type")?.value;
    if (node.kind !== "map" || !type) throw expected(this.#file, node, 'a mapping with the key "@type"');
    const schema = this.#typeNamed(type);
    const fields = withoutKeys(node, "@type");
    const hasOwnForm = hasJsonForm(schema) || schema.typeName === AnySchema.typeName || isWrapperDesc(schema);
    const content = (hasOwnForm && fields.entries.length === 1 && entryOf(fields, "value")?.value) || fields;
    return reflect(AnySchema, anyPack(schema, this.message(schema, content).message));
  }

  #typeNamed(node: YamlNode): DescMessage {
    const url = readText(this.#file, node);
    const name = url.slice(url.lastIndexOf("/") + 1);
    const { registry } = this.#options;
    const schema = registry.getMessage(name);
    if (schema) return schema;
    const known = [...registry].filter(({ kind }) => kind === "message").map(({ typeName }) => typeName);
    const hint = didYouMean(known.find((typeName) => typeName.endsWith(`.${name}`)) ?? name, known);
    throw this.#file.errorOn(node, `unknown message type ${quote(name)}.${hint}`);
  }
}
