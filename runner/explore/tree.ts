// Drafts as plain trees: the simpler ones next to one, and whether one holds another.
import { isObject } from "../judge/tree.js";
import type { Json, JsonObject } from "../recording/observation.js";
import { roundNumbers } from "./values.js";

/** Up to here a number shrinks to any other. Above, it keeps to round ones, which stay clear of the very edge. */
const SMALL = 16;
const LONGEST_TRIED_ONE_BY_ONE = 6;

/** Without the keys that are undefined. */
export function plain(value: object): JsonObject {
  return JSON.parse(JSON.stringify(value));
}

/** Every tree that is one step simpler. */
export function simpler(tree: Json): Json[] {
  if (typeof tree === "number") return lowerNumbers(tree);
  if (typeof tree === "string") return shorterLists([...tree]).map((characters) => characters.join(""));
  if (Array.isArray(tree)) {
    const changed = tree.flatMap((item, index) => simpler(item).map((other) => tree.with(index, other)));
    // The entries of a long list wait until it is short.
    return [...shorterLists(tree), ...(tree.length > LONGEST_TRIED_ONE_BY_ONE ? [] : changed), ...blanked(tree)];
  }
  if (!isObject(tree)) return [];
  return Object.entries(tree).flatMap(([key, value]) => {
    const { [key]: _value, ...rest } = tree;
    return [rest, ...simpler(value).map((other) => ({ ...tree, [key]: other }))];
  });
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
export function holds(whole: Json | undefined, part: Json): boolean {
  if (typeof part === "number") return typeof whole === "number" && whole >= part;
  if (typeof part === "string") {
    return typeof whole === "string" && CHARACTER_CLASSES.every((kind) => !kind.test(part) || kind.test(whole));
  }
  if (Array.isArray(part)) {
    if (!Array.isArray(whole) || whole.length < part.length || (part.length === 0 && whole.length > 0)) return false;
    return part.every((item) => whole.some((other) => holds(other, item)));
  }
  if (!isObject(part)) return whole === part;
  return isObject(whole) && Object.entries(part).every(([key, value]) => holds(whole[key], value));
}
