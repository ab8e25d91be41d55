// The secrets in a message: fields that are named as credentials are, and those that the schema marks `debug_redact`.
import { type DescExtension, type DescField, type DescMessage, type Registry, ScalarType } from "@bufbuild/protobuf";
import { isObject, type Json } from "../../../recording/json.js";
import type { Secrets } from "../../../recording/secrets/secrets.js";
import { UserData } from "../../../recording/secrets/user-data.js";

/** `message` is in protobuf JSON. */
export function learnFromMessage(desc: DescMessage, message: Json, registry: Registry, secrets: Secrets): void {
  secrets.learnMessage(message);

  function visit(type: DescMessage | undefined, value: Json): void {
    if (!type || !isObject(value)) return;
    if (type.typeName === "google.protobuf.Any") {
      const packed = registry.getMessage(String(value["@type"]).replace(/^.*\//, ""));
      if (packed !== type) visit(packed, value);
      return;
    }
    for (const [key, item] of Object.entries(value)) {
      const field = fieldsOf(type).get(key) ?? registry.getExtension(key.slice(1, -1));
      if (!field) continue;
      secrets.spareFieldName(key);
      if (field.proto.options?.debugRedact) learnWhole(field, item, secrets);
      else if (field.message) for (const entry of entriesOf(field, item)) visit(field.message, entry);
    }
  }
  visit(desc, message);
}

const fieldsByJsonName = new WeakMap<DescMessage, Map<string, DescField>>();

function fieldsOf(type: DescMessage): Map<string, DescField> {
  return fieldsByJsonName.getOrInsertComputed(type, () => new Map(type.fields.map((field) => [field.jsonName, field])));
}

function entriesOf({ fieldKind }: DescField | DescExtension, value: Json): Json[] {
  return fieldKind === "map" && isObject(value) ? Object.values(value) : [value].flat();
}

function learnWhole(field: DescField | DescExtension, value: Json, secrets: Secrets): void {
  const add = <Value extends string | number>(each: Value): Value => {
    secrets.add(String(each));
    return each;
  };
  new UserData({ text: add, number: add }).json(value, []);
  // A server that logs such bytes, or quotes them in an error, does not write base64.
  if (field.scalar !== ScalarType.BYTES) return;
  for (const entry of entriesOf(field, value)) secrets.add(Buffer.from(String(entry), "base64").toString());
}
