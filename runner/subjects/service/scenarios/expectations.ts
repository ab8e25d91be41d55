// Compares what a step got with what it expects.
import { joinValues, readMetadata } from "../../../judge/normalisers/metadata.js";
import { isObject, type Json, type Path, pathText } from "../../../recording/json.js";
import type { Metadata, Unmet } from "../../../recording/observation.js";
import { ANY_CODE, EMPTY_MAP, type Expected } from "./scenario.js";

/** How a call went. The messages are in protobuf JSON, with the fields that have their default value too. */
export interface Answer {
  code: string;
  errorMessage?: string;
  messages: Json[];
  /** Headers, trailers and an error's metadata. */
  metadata: Metadata;
}

/** `at` is the path of the call. */
export function unmetBy(answer: Answer, expected: Expected, at: Path): Unmet[] {
  const { code, errorMessage, messages } = answer;
  if (expected.code !== ANY_CODE && expected.code !== code) {
    const path = pathText([...at, "error", "code"]);
    return [{ path, value: code, expected: expected.code, note: errorMessage || undefined }];
  }
  const last = Math.max(messages.length - 1, 0);
  const seen = readMetadata(answer.metadata);
  return [
    ...Object.entries(expected.headers ?? {}).flatMap(([name, value]) => {
      const wanted = value === null ? null : joinValues(readMetadata([[name, [value]]]).get(name));
      return missingFrom(joinValues(seen.get(name)), wanted, [...at, "headers", name]);
    }),
    ...missingFrom(errorMessage, expected.errorMessage, [...at, "error", "message"]),
    ...missingFrom(messages[last], expected.reply, [...at, "messages", last]),
    ...missingFrom(messages, expected.replies, [...at, "messages"]),
  ];
}

/** An object may have more keys than are expected. A list has to have the expected length. */
function missingFrom(value: Json | undefined, expected: Json | undefined, path: Path): Unmet[] {
  if (expected === undefined || expected === (value ?? null)) return [];
  if (isObject(expected) && isObject(value) && (expected !== EMPTY_MAP || Object.keys(value).length === 0)) {
    return Object.entries(expected).flatMap(([key, item]) => missingFrom(pick(value, [key]), item, [...path, key]));
  }
  if (Array.isArray(expected) && Array.isArray(value)) {
    if (expected.length !== value.length) return missingFrom(value.length, expected.length, [...path, "length"]);
    return expected.flatMap((item, index) => missingFrom(value[index], item, [...path, index]));
  }
  return [{ path: pathText(path), value: value ?? null, expected }];
}

export function pick(root: Json | undefined, path: Path): Json | undefined {
  return path.reduce<Json | undefined>((parent, key) => {
    if (Array.isArray(parent)) return typeof key === "number" ? parent[key] : undefined;
    return isObject(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined;
  }, root);
}
