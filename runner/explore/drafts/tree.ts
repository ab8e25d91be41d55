// Drafts as plain trees: the ones that are one step simpler, and whether one subsumes another.
import { isObject, type Json, type JsonObject } from "../../recording/json.js";
import { roundNumbers } from "./values.js";

/** Up to here a number shrinks to any other. Above, it keeps to round ones, which stay clear of the very edge. */
const SMALL = 16;
const LONGEST_TRIED_ONE_BY_ONE = 6;

export function withoutUndefined(value: object): JsonObject {
  return JSON.parse(JSON.stringify(value));
}

/** Every tree that is one step simpler, with the steps that are likely to gain most first. */
export function simpler(tree: Json): Json[] {
  const steps = stepsFrom(tree, 0).map((step) => ({ ...step, weight: weightOf(step.tree) }));
  return steps.sort((a, b) => a.rank - b.rank || a.weight - b.weight).map((step) => step.tree);
}

/** Outer parts go before inner ones, and numbers, which have many steps each, go last. */
function stepsFrom(tree: Json, depth: number): { tree: Json; rank: number }[] {
  const here = (trees: Json[], rank = depth): { tree: Json; rank: number }[] =>
    trees.map((other) => ({ tree: other, rank }));
  const inside = (child: Json, put: (other: Json) => Json): { tree: Json; rank: number }[] =>
    stepsFrom(child, depth + 1).map(({ tree: other, rank }) => ({ tree: put(other), rank }));
  if (typeof tree === "number") return here(lowerNumbers(tree), Number.MAX_SAFE_INTEGER);
  if (typeof tree === "string") return here(shorterLists([...tree]).map((characters) => characters.join("")));
  if (Array.isArray(tree)) {
    // The entries of a long list wait until it is short.
    const open = tree.length > LONGEST_TRIED_ONE_BY_ONE ? [] : tree;
    const changed = open.flatMap((item, index) => inside(item, (other) => tree.with(index, other)));
    return [...here([...shorterLists(tree), ...blanked(tree)]), ...changed];
  }
  if (!isObject(tree)) return [];
  return Object.entries(tree).flatMap(([key, value]) => {
    const { [key]: _value, ...rest } = tree;
    return [...here([rest]), ...inside(value, (other) => ({ ...tree, [key]: other }))];
  });
}

/** Takes both steps at once. Where they change the same part, the one that gains more. */
export function combined(base: Json, a: Json, b: Json): Json {
  if (isObject(base) && isObject(a) && isObject(b)) {
    const kept = Object.keys(a).filter((key) => Object.hasOwn(b, key));
    return Object.fromEntries(kept.map((key) => [key, combined(base[key] ?? null, a[key] ?? null, b[key] ?? null)]));
  }
  if (
    Array.isArray(base) &&
    Array.isArray(a) &&
    Array.isArray(b) &&
    [a, b].every(({ length }) => length === base.length)
  ) {
    return base.map((item, index) => combined(item, a[index] ?? null, b[index] ?? null));
  }
  return weightOf(a) <= weightOf(b) ? a : b;
}

function lowerNumbers(value: number): number[] {
  const round = roundNumbers(SMALL, value).flatMap((each) => [each, each + 1]);
  return [...Array(SMALL).keys(), ...round].filter((each) => each < value);
}

function shorterLists<Item>(list: Item[]): Item[][] {
  if (list.length < 2) return [];
  const width = Math.ceil(list.length / LONGEST_TRIED_ONE_BY_ONE);
  const starts = Array.from({ length: Math.ceil(list.length / width) }, (_, index) => index * width);
  return [
    ...starts.map((start) => list.slice(start, start + width)),
    ...starts.map((start) => list.toSpliced(start, width)),
    list.slice(0, -1),
  ];
}

/** For a list whose length is what matters. */
function blanked(list: Json[]): Json[] {
  const blank = list.map((item) => (isObject(item) ? {} : typeof item === "number" ? 0 : item));
  return list.length > 1 && weightOf(blank) < weightOf(list) ? [blank] : [];
}

/** Lower for a simpler tree. Each step of `simpler` lowers it, so shrinking ends. */
export function weightOf(tree: Json): number {
  if (typeof tree === "number") return Math.log2(1 + Math.abs(tree));
  if (typeof tree === "string") return tree.length;
  if (typeof tree !== "object" || tree === null) return 0;
  return Object.values(tree).reduce<number>((sum, child) => sum + 4 + weightOf(child), 0);
}

const CHARACTER_CLASSES = [
  /^$/,
  /%/,
  / /,
  /[A-Z]/,
  /\d/,
  /[!-$&-/:-@[-`{-~]/,
  /\p{Cc}/u,
  /[\u00a0-\uffff]/u,
  /[\u{10000}-\u{10ffff}]/u,
];

/** Whether `whole` has all that `part` has: its keys, numbers as high, lists as long and the same kinds of character. */
export function subsumes(whole: Json | undefined, part: Json): boolean {
  if (typeof part === "number") return typeof whole === "number" && whole >= part;
  if (typeof part === "string") {
    return typeof whole === "string" && CHARACTER_CLASSES.every((kind) => !kind.test(part) || kind.test(whole));
  }
  if (Array.isArray(part)) {
    if (!Array.isArray(whole) || whole.length < part.length || (part.length === 0 && whole.length > 0)) return false;
    return part.every((item) => whole.some((other) => subsumes(other, item)));
  }
  if (!isObject(part)) return whole === part;
  return isObject(whole) && Object.entries(part).every(([key, value]) => subsumes(whole[key], value));
}
