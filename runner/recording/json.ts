// Finding and naming the places where JSON trees differ.

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** Stands for a value that nobody could see. It neither equals nor differs from any other. */
export const UNOBSERVED = "\u0000not observed";

export type Path = readonly (string | number)[];

/** Past this many differing entries, a list is one difference and not one per entry. */
const MAX_ENTRIES_NAMED = 4;

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A list that may have gone on: its entries are compared, and its length is not. */
export function openEnded(list: Json[]): Json[] {
  return [...list, UNOBSERVED];
}

export function pathText(path: Path): string {
  const step = (key: string | number): string =>
    typeof key === "string" && /^[\w-]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  return path.map(step).join("").replace(/^\./, "");
}

/** Whether one path is the other or lies inside it. */
export function overlaps(a: string, b: string): boolean {
  return contains(a, b) || contains(b, a);
}

export function contains(outer: string, inner: string): boolean {
  return inner.startsWith(outer) && /^(?:$|[.[])/.test(inner.slice(outer.length));
}

export function valueAt(root: Json, path: Path): Json {
  return path.reduce(child, root);
}

function child(parent: Json, key: string | number): Json {
  if (parent === UNOBSERVED) return UNOBSERVED;
  if (Array.isArray(parent)) {
    if (key === "length") return parent.at(-1) === UNOBSERVED ? UNOBSERVED : parent.length;
    // A missing entry is already told by the length.
    return Number(key) < parent.length ? (parent[Number(key)] ?? null) : UNOBSERVED;
  }
  return isObject(parent) && Object.hasOwn(parent, key) ? (parent[key] ?? null) : null;
}

/** The deepest paths at which the trees do not all agree. */
export function differingPaths(trees: Json[], path: Path = []): Path[] {
  const seen = trees.filter((tree) => tree !== UNOBSERVED);
  if (seen.every((tree) => tree === seen[0])) return [];
  const under = (key: string | number): Path[] =>
    differingPaths(
      seen.map((tree) => child(tree, key)),
      [...path, key],
    );
  if (seen.every(isObject)) {
    const keys = [...new Set(seen.flatMap(Object.keys))];
    // An absent key reads as null, so one that is null here and absent there only shows in the object as a whole.
    const isNullOrAbsent = (key: string): boolean =>
      seen.every((tree) => child(tree, key) === null) &&
      !seen.every((tree) => Object.hasOwn(tree, key)) &&
      seen.some((tree) => tree[key] === null);
    return keys.some(isNullOrAbsent) ? [path] : keys.flatMap(under);
  }
  if (!seen.every(Array.isArray)) return [path];
  const longest = seen.reduce((most, list) => Math.max(most, list.length), 0);
  const entries: Path[][] = [];
  for (let index = 0; index < longest; index++) {
    const paths = under(index);
    if (paths.length > 0 && entries.push(paths) > MAX_ENTRIES_NAMED) return [path];
  }
  return [...under("length"), ...entries.flat()];
}

/** JSON text with keys in order, so that equal values give equal text. */
export function canonical(value: Json): string {
  return JSON.stringify(value, (_key, item: Json) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
}
