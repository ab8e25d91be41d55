import type { Json } from "./json.js";
import type { Coordinates } from "./records.js";

/** Selects the runs whose coordinates are among the listed values. A key left out allows any. */
export type Where = { [Key in keyof Coordinates]?: string[] };

/** What a user writes to accept one finding. */
export interface WaiverEntry {
  /** Patterns over case names. */
  case: string[];
  /** A run is covered if any of these selects it. */
  where: Where[];
  /** By path: the value, `{ anyOf: [...] }` or `{ matches: "regular expression" }`. Null is an absent value. */
  accept: Record<string, Json>;
  /** By path: what the runs that are not covered have. */
  elsewhere?: Record<string, Json>;
  /** It may go a whole run without showing. */
  intermittent?: boolean;
}

export interface Waiver extends WaiverEntry {
  reason: string;
  /** The file and line, for messages. */
  source: string;
  /** A semver range: the versions of Node that it applies on. */
  node?: string;
  /** Set when it ships with an implementation, whose runs are then the only ones it covers. */
  owner?: { role: "client" | "server"; implementation: string };
  /** The fault needs no special case, so as a stand-in its owner may show it in a user's own suites too. */
  inAnyCase?: boolean;
  /** Its owner is not under test, so the fault is not charged to the run and never has to show. */
  excusesPartner?: boolean;
  /** It belongs to the library that its owner is built on, and never has to show. */
  borrowed?: boolean;
  /** Set on a stale one if a part of it can have no effect. It completes the sentence "the waiver ...". */
  flaw?: string;
}

export const COORDINATE_KEYS: readonly (keyof Coordinates)[] = [
  "client",
  "server",
  "side",
  "transport",
  "codec",
  "compression",
  "tls",
];

export function selects(where: Where, at: Coordinates): boolean {
  return COORDINATE_KEYS.every((key) => where[key]?.includes(at[key] ?? "") ?? true);
}
