// The smallest description of a set of runs.
import type { Coordinates } from "../../recording/records.js";
import { COORDINATE_KEYS, selects, type Where } from "../../recording/waiver.js";

/** The keys that say least about a cause are the first to be dropped. */
const BY_DISPENSABILITY: (keyof Coordinates)[] = [
  "tls",
  "compression",
  "codec",
  "transport",
  "client",
  "server",
  "side",
];

/** Selections that together take in all of `inside` and none of `outside`. */
export function describeRuns(inside: Coordinates[], outside: Coordinates[]): Where[] {
  const boxes: Where[] = [];
  for (const seed of inside) {
    if (!boxes.some((box) => selects(box, seed))) boxes.push(widen(seed, inside, outside));
  }
  return boxes;
}

function widen(seed: Coordinates, inside: Coordinates[], outside: Coordinates[]): Where {
  const isClean = (box: Where): boolean => !outside.some((at) => selects(box, at));
  let box: Where = Object.fromEntries(COORDINATE_KEYS.map((key) => [key, [seed[key] ?? ""]]));
  for (const key of BY_DISPENSABILITY) {
    const { [key]: _values, ...rest } = box;
    if (isClean(rest)) box = rest;
  }
  for (const key of BY_DISPENSABILITY.filter((each) => box[each])) {
    const { [key]: _values, ...rest } = box;
    const candidates = new Set(inside.filter((at) => selects(rest, at)).map((at) => at[key] ?? ""));
    box = { ...box, [key]: [...candidates].filter((value) => isClean({ ...rest, [key]: [value] })) };
  }
  return box;
}

export function coordinatesKey(at: Coordinates): string {
  return COORDINATE_KEYS.map((key) => at[key]).join("\n");
}
