// Reads protobuf messages from YAML, in the dialect of connectconformance's suites and feature files.
import {
  create,
  type DescExtension,
  type DescField,
  type DescMessage,
  type JsonValue,
  type MessageShape,
  mergeFromJson,
  type Registry,
  toJson,
} from "@bufbuild/protobuf";
import { isFieldError, isReflectMessage, type ReflectMessage, reflect } from "@bufbuild/protobuf/reflect";
import { AnySchema, anyPack, isWrapperDesc, NullValue } from "@bufbuild/protobuf/wkt";
import { printable, quote } from "../input-error.js";
import { didYouMean } from "../suggest.js";
import { expected, readEnum, readMapKey, readScalar, readText } from "../yaml/typed-scalar.js";
import type { YamlFile } from "../yaml/yaml-file.js";
import { entryOf, isNull, withoutKeys, type YamlEntry, type YamlNode } from "../yaml/yaml-node.js";
import { hasJsonForm, readWellKnown } from "./proto-well-known.js";

/** What a key of a message stands for. */
export type Member = DescField | DescExtension;

interface ReadOptions {
  /** The types that an `Any` may hold, and the extensions. */
  readonly registry: Registry;
  /** Also accept enum values without their prefix and in any letter case, and bytes as `{text}` or `{hex}`. */
  readonly shorthand?: boolean;
  /** As in protobuf JSON, a null leaves a field unset. In the dialect it is an empty message, or the text "null". */
  readonly nullUnsets?: boolean;
  /** Turns a field's value into the dialect before it is read. */
  readonly rewrite?: (field: Member, value: YamlNode) => YamlNode;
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

/** A key such as `[package.name]` is an extension. */
function extensionNamed(schema: DescMessage, key: string, registry: Registry): DescExtension | undefined {
  const extension = /^\[.+\]$/.test(key) ? registry.getExtension(key.slice(1, -1)) : undefined;
  return extension?.extendee.typeName === schema.typeName ? extension : undefined;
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

function holdsNull(field: Member): boolean {
  return field.message?.typeName === "google.protobuf.Value" || field.enum?.typeName === "google.protobuf.NullValue";
}

class MessageReader {
  constructor(
    private readonly file: YamlFile,
    private readonly options: ReadOptions,
  ) {}

  message(schema: DescMessage, node: YamlNode): ReflectMessage {
    const target = reflect(schema);
    // Unlike in protobuf JSON, a null makes the message present and empty.
    if (isNull(node) && schema.typeName !== "google.protobuf.Value") return target;
    const wellKnown = readWellKnown(this.file, schema, node);
    if (wellKnown) return reflect(schema, wellKnown);
    if (schema.typeName === AnySchema.typeName) return this.any(node);
    if (isWrapperDesc(schema) && node.kind === "scalar") {
      target.set(schema.fields[0], this.single(schema.fields[0], node));
      return target;
    }
    if (node.kind !== "map") throw expected(this.file, node, `a mapping (${schema.name})`);
    const given = new Map<object, string>();
    for (const entry of node.entries) {
      const field = fieldNamed(schema, entry.key.text) ?? extensionNamed(schema, entry.key.text, this.options.registry);
      if (!field)
        throw unknownKey(
          this.file,
          entry,
          schema.name,
          schema.fields.map(({ jsonName }) => jsonName),
        );
      if (this.isUnset(field, entry.value)) continue;
      const rival = given.get(field.oneof ?? field);
      if (rival) throw this.file.errorOn(entry.key, `give only one of ${quote(rival)} and ${quote(entry.key.text)}.`);
      given.set(field.oneof ?? field, entry.key.text);
      try {
        const value = this.options.rewrite?.(field, entry.value) ?? entry.value;
        if (field.kind === "extension") this.setExtension(target, field, value);
        else this.setField(target, field, value);
      } catch (error) {
        // The library's own checks: an unknown number in a closed enum, half a surrogate pair in text.
        throw isFieldError(error) ? this.file.errorOn(entry.key, `${printable(error.message)}.`) : error;
      }
    }
    return target;
  }

  private isUnset(field: Member, node: YamlNode): boolean {
    const isSingle = field.fieldKind !== "list" && field.fieldKind !== "map";
    return Boolean(this.options.nullUnsets) && isNull(node) && !(isSingle && holdsNull(field));
  }

  private setField(target: ReflectMessage, field: DescField, node: YamlNode): void {
    if (field.fieldKind === "list") {
      const list = target.get(field);
      for (const item of this.items(field, node)) list.add(item);
    } else if (field.fieldKind === "map") {
      if (node.kind !== "map") throw expected(this.file, node, `a mapping for ${field.jsonName}`);
      const map = target.get(field);
      for (const { key, value } of node.entries) {
        const name = readMapKey(this.file, key, field.mapKey);
        if (map.has(name)) throw this.file.errorOn(key, `the key ${quote(String(name))} is given twice.`);
        map.set(name, this.entry(field, value));
      }
    } else {
      target.set(field, this.single(field, node));
    }
  }

  private setExtension(target: ReflectMessage, extension: DescExtension, node: YamlNode): void {
    const { registry } = this.options;
    const jsonOf = (value: unknown): JsonValue => {
      if (isReflectMessage(value)) return toJson(value.desc, value.message, { registry });
      if (value instanceof Uint8Array) return value.toBase64();
      return typeof value === "boolean" || Number.isFinite(value) ? (value as JsonValue) : String(value);
    };
    const json =
      extension.fieldKind === "list" ? this.items(extension, node).map(jsonOf) : jsonOf(this.single(extension, node));
    try {
      // By way of JSON, since `setExtension` wants wrappers and structs in other shapes than reflection has them.
      mergeFromJson(target.desc, target.message, { [extension.jsonName]: json }, { registry });
    } catch (error) {
      throw this.file.errorOn(node, `${printable((error as Error).message)}.`);
    }
  }

  private items(field: Member, node: YamlNode): unknown[] {
    if (node.kind !== "list") throw expected(this.file, node, `a list for ${field.jsonName}`);
    return node.items.map((item) => this.entry(field, item));
  }

  private entry(field: Member, node: YamlNode): unknown {
    if (this.options.nullUnsets && isNull(node) && !holdsNull(field)) {
      throw expected(this.file, node, `an entry of ${field.jsonName}`, ' Write "" or {} for an empty one.');
    }
    return this.single(field, node);
  }

  private single(field: Member, node: YamlNode): unknown {
    const shorthand = this.options.shorthand ?? false;
    if (field.message) return this.message(field.message, node);
    if (field.enum && isNull(node) && holdsNull(field)) return NullValue.NULL_VALUE;
    if (field.enum) return readEnum(this.file, node, field.enum, shorthand);
    return readScalar(this.file, node, field.scalar, shorthand);
  }

  private any(node: YamlNode): ReflectMessage {
    const type = entryOf(node, "@type")?.value;
    if (node.kind !== "map" || !type) throw expected(this.file, node, 'a mapping with the key "@type"');
    const schema = this.typeNamed(type);
    const fields = withoutKeys(node, "@type");
    const hasOwnForm = hasJsonForm(schema) || schema.typeName === AnySchema.typeName || isWrapperDesc(schema);
    const content = (hasOwnForm && fields.entries.length === 1 && entryOf(fields, "value")?.value) || fields;
    return reflect(AnySchema, anyPack(schema, this.message(schema, content).message));
  }

  private typeNamed(node: YamlNode): DescMessage {
    const url = readText(this.file, node);
    const name = url.slice(url.lastIndexOf("/") + 1);
    const { registry } = this.options;
    const schema = registry.getMessage(name);
    if (schema) return schema;
    const known = [...registry].filter(({ kind }) => kind === "message").map(({ typeName }) => typeName);
    const hint = didYouMean(known.find((typeName) => typeName.endsWith(`.${name}`)) ?? name, known);
    throw this.file.errorOn(node, `unknown message type ${quote(name)}.${hint}`);
  }
}
