// The user's own carve-outs: masked fields, renamed ids, dropped headers and text patterns.
import type { Json } from "../recording/observation.js";
import type { UserNormaliser } from "../recording/records.js";
import { isObject, UNOBSERVED } from "./tree.js";

const MASKED = "<masked>";
/** A shorter id could turn up inside other text by chance. */
const SHORTEST_EMBEDDED_ID = 8;
const METADATA_FIELDS = ["headers", "trailers", "metadata"];

/** Gives the replacement for a value, or undefined to keep it and go on inside it. */
type Rewrite = (value: Json, keys: string[]) => Json | undefined;

export function applyUserNormalisers(view: Json, normalisers: UserNormaliser[]): Json {
  const ids = new Map<string, string>();
  const rewritten = normalisers.reduce((tree, normaliser) => {
    const rule = ruleOf(normaliser, ids);
    return rule ? rewrite(tree, rule) : tree;
  }, view);
  return ids.size > 0 ? rewrite(rewritten, mentionsOf(ids)) : rewritten;
}

function ruleOf(normaliser: UserNormaliser, ids: Map<string, string>): Rewrite | undefined {
  if ("mask" in normaliser) {
    const matches = fieldMatcher(normaliser.mask);
    return (_value, keys) => (matches(keys) ? MASKED : undefined);
  }
  if ("id" in normaliser) return renamer(fieldMatcher(normaliser.id), ids);
  if ("header" in normaliser) {
    const name = normaliser.header.toLowerCase();
    return (value, keys) =>
      isObject(value) && METADATA_FIELDS.includes(keys.at(-1) ?? "") ? { ...value, [name]: UNOBSERVED } : undefined;
  }
  if ("text" in normaliser) {
    const pattern = new RegExp(normaliser.text, "g");
    return (value) => (typeof value === "string" ? value.replace(pattern, MASKED) : undefined);
  }
  // Attributes and labels are dropped where telemetry is read, before label sets are merged.
  return undefined;
}

/** Numbers ids in the order in which they first appear, so that two fields that held one id still agree. */
function renamer(matches: (keys: string[]) => boolean, ids: Map<string, string>): Rewrite {
  return (value, keys) => {
    if ((typeof value !== "string" && typeof value !== "number") || value === "" || !matches(keys)) return undefined;
    const id = String(value);
    if (/^<id \d+>$/.test(id)) return id;
    return ids.getOrInsert(id, `<id ${ids.size + 1}>`);
  };
}

function mentionsOf(ids: Map<string, string>): Rewrite {
  const embedded = [...ids].filter(([id]) => id.length >= SHORTEST_EMBEDDED_ID).sort(([a], [b]) => b.length - a.length);
  return (value) =>
    typeof value === "string"
      ? (ids.get(value) ?? embedded.reduce((text, [id, label]) => text.replaceAll(id, label), value))
      : undefined;
}

/** A field is named by the last keys of its path, in camelCase or snake_case. List positions do not count. */
function fieldMatcher(field: string): (keys: string[]) => boolean {
  const plain = (key: string): string => key.replaceAll("_", "").toLowerCase();
  const wanted = (field.replace(/\[(?:\d*|\*)\]/g, "").match(/(?<=\[")[^"]*(?="\])|[^.[\]"]+/g) ?? []).map(plain);
  return (keys) =>
    wanted.length > 0 &&
    keys.length >= wanted.length &&
    keys.slice(-wanted.length).every((key, index) => wanted[index] === "*" || wanted[index] === plain(key));
}

function rewrite(value: Json, rule: Rewrite, keys: string[] = []): Json {
  if (value === UNOBSERVED) return value;
  const replacement = rule(value, keys);
  if (replacement !== undefined) return replacement;
  if (Array.isArray(value)) return value.map((item) => rewrite(item, rule, keys));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, rewrite(item, rule, [...keys, key])]));
}
