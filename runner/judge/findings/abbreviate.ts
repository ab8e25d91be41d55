import { hash } from "node:crypto";
import { canonical, type Json, UNOBSERVED } from "../../recording/json.js";
import type { Difference } from "./finding.js";

const LONGEST_SHOWN = 300;
const EXCERPT = 40;

function textOf(value: Json): string {
  return typeof value === "string" ? value : canonical(value);
}

/** A value short enough to print and to paste into a waiver. Different values stay different. */
export function abbreviate(value: Json): Json {
  const text = textOf(value);
  if (text.length <= LONGEST_SHOWN) {
    const hidden = JSON.stringify(UNOBSERVED);
    return text.includes(hidden) ? JSON.parse(text.replaceAll(hidden, '"(not observed)"')) : value;
  }
  const digest = hash("sha256", text).slice(0, 12);
  const start = [...text.slice(0, 2 * EXCERPT)].slice(0, EXCERPT).join("");
  return `${start}... (${text.length} characters, sha256 ${digest})`;
}

export function toDifference(path: string, value: Json, reference: Json, note?: string): Difference {
  return {
    path,
    value: abbreviate(value),
    reference: abbreviate(reference),
    note: note ?? firstDifference(value, reference),
  };
}

/** Where two values first differ, if abbreviating them hides it. */
function firstDifference(value: Json, reference: Json): string | undefined {
  const [ours, theirs] = [textOf(value), textOf(reference)];
  if (Math.max(ours.length, theirs.length) <= LONGEST_SHOWN) return undefined;
  let offset = 0;
  while (offset < ours.length && ours[offset] === theirs[offset]) offset++;
  if (offset < EXCERPT) return undefined;
  const excerpt = (text: string): string => JSON.stringify(text.slice(offset, offset + EXCERPT));
  return `alike for ${offset} characters, then ${excerpt(ours)} against ${excerpt(theirs)}`;
}
