// Which case and run of one recording stands for which of another.
import type { RunRecord } from "../../recording/records.js";
import type { Recording } from "../../recording/storage/recording.js";
import { coordinatesKey } from "../findings/where.js";

const NAMED_KEYS = ["client", "server", "side"] as const;
type NamedKey = (typeof NAMED_KEYS)[number];

export interface Renaming {
  key: NamedKey;
  before: string;
  after: string;
}

interface Contents {
  /** Where each case stands, by name. */
  cases: Map<string, number>;
  names: Record<NamedKey, Set<string>>;
}

export function contentsOf(recording: Recording): Contents {
  const contents: Contents = { cases: new Map(), names: { client: new Set(), server: new Set(), side: new Set() } };
  for (const index of recording.cases.keys()) {
    const { case: record, runs } = recording.readPlan(index);
    contents.cases.set(record.name, index);
    for (const { at } of runs) for (const key of NAMED_KEYS) if (at[key]) contents.names[key].add(at[key]);
  }
  return contents;
}

/** A name that only the old recording has stands for one that only the new has, if there is just one of each. */
export function renamingsBetween(before: Contents, after: Contents): Renaming[] {
  return NAMED_KEYS.flatMap((key) => {
    const onlyIn = (own: Contents, other: Contents): string[] =>
      [...own.names[key]].filter((name) => !other.names[key].has(name));
    const [[gone, ...moreGone], [added, ...moreAdded]] = [onlyIn(before, after), onlyIn(after, before)];
    return gone && added && moreGone.length + moreAdded.length === 0 ? [{ key, before: gone, after: added }] : [];
  });
}

/** Equal for the runs of one case that stand for each other. */
export function counterpartKey({ at, standIn }: RunRecord, renamings: Renaming[]): string {
  const renamed = { ...at };
  for (const { key, before, after } of renamings) if (at[key] === before) renamed[key] = after;
  return `${coordinatesKey(renamed)}\n${standIn ?? false}`;
}
