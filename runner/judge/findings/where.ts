// The smallest description of a set of runs.
import type { Coordinates } from "../../recording/records.js";
import { COORDINATE_KEYS, selects, type Where } from "../../recording/waiver.js";

/** The keys that say least about a cause are the first to be dropped. */
const DROP_ORDER: (keyof Coordinates)[] = ["tls", "compression", "codec", "transport", "client", "server", "side"];

/** Selections that together take in all of `inside` and none of `outside`. */
export function describeRuns(inside: Coordinates[], outside: Coordinates[]): Where[] {
  const selectors: Where[] = [];
  for (const seed of inside) {
    if (!selectors.some((selector) => selects(selector, seed))) selectors.push(widen(seed, inside, outside));
  }
  return selectors;
}

function widen(seed: Coordinates, inside: Coordinates[], outside: Coordinates[]): Where {
  const isClean = (selector: Where): boolean => !outside.some((at) => selects(selector, at));
  let selector: Where = Object.fromEntries(COORDINATE_KEYS.map((key) => [key, [seed[key] ?? ""]]));
  for (const key of DROP_ORDER) {
    const { [key]: _values, ...rest } = selector;
    if (isClean(rest)) selector = rest;
  }
  for (const key of DROP_ORDER.filter((each) => selector[each])) {
    const { [key]: _values, ...rest } = selector;
    const candidates = new Set(inside.filter((at) => selects(rest, at)).map((at) => at[key] ?? ""));
    selector = { ...selector, [key]: [...candidates].filter((value) => isClean({ ...rest, [key]: [value] })) };
  }
  return selector;
}

/** By `coordinatesKey`. */
export type CoordinateSet = Map<string, Coordinates>;

export function coordinateSet(all: Coordinates[]): CoordinateSet {
  return new Map(all.map((at) => [coordinatesKey(at), at]));
}

export function except(set: CoordinateSet, excluded: CoordinateSet): Coordinates[] {
  return [...set].filter(([key]) => !excluded.has(key)).map(([, at]) => at);
}

export function coordinatesKey(at: Coordinates): string {
  return COORDINATE_KEYS.map((key) => at[key]).join("\n");
}
