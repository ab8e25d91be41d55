// A protobuf message for people to read, in the short forms that suite files use.
import type { DescField, DescMessage, Message } from "@bufbuild/protobuf";
import { isReflectList, isReflectMessage, type ReflectMessage, reflect } from "@bufbuild/protobuf/reflect";
import { type Any, AnySchema, anyUnpack } from "@bufbuild/protobuf/wkt";
import { conformanceRegistry } from "../../contract/registry.js";
import { type Header, HeaderSchema } from "../../gen/connectrpc/conformance/v1/service_pb.js";
import type { Json, JsonObject } from "../../recording/json.js";
import type { Metadata } from "../../recording/observation.js";
import { metadataOf, textIn } from "../../recording/scripted-call.js";

export function readableMessage(schema: DescMessage, message: Message): JsonObject {
  return fieldsOf(reflect(schema, message));
}

export function readableMetadata(metadata: Metadata): JsonObject {
  const byName = new Map<string, string[]>();
  for (const [name, values] of metadata) byName.getOrInsert(name, []).push(...values);
  return Object.fromEntries([...byName].map(([name, all]) => [name, all.length === 1 ? all.join() : all]));
}

function fieldsOf(message: ReflectMessage): JsonObject {
  const packed = message.desc.typeName === AnySchema.typeName && anyUnpack(message.message as Any, conformanceRegistry);
  const schema = packed && conformanceRegistry.getMessage(packed.$typeName);
  if (packed && schema) return { "@type": schema.typeName, ...readableMessage(schema, packed) };
  const set = message.fields.filter((field) => message.isSet(field));
  return Object.fromEntries(set.map((field) => [field.jsonName, readableValue(field, message.get(field))]));
}

function readableValue(field: DescField, value: unknown): Json {
  if (isReflectList(value)) {
    if (field.message?.typeName !== HeaderSchema.typeName) return [...value].map((item) => readableValue(field, item));
    return readableMetadata(metadataOf([...value].map((item) => (item as ReflectMessage).message as Header)));
  }
  if (isReflectMessage(value)) return fieldsOf(value);
  if (value instanceof Uint8Array) {
    const text = textIn(value);
    return text === undefined ? { hex: value.toHex() } : { text };
  }
  if (field.enum) return field.enum.value[Number(value)]?.localName.toLowerCase() ?? Number(value);
  return typeof value === "bigint" ? String(value) : (value as Json);
}
