import type { Verdict } from "../../judge/findings/finding.js";

export interface Tally {
  passed: number;
  /** Waived, or listed as known. */
  known: number;
  failed: number;
  errored: number;
  skipped: number;
}

const COLUMNS: Record<Verdict["outcome"], keyof Tally> = {
  passed: "passed",
  "failed-as-expected": "known",
  failed: "failed",
  "passed-unexpectedly": "failed",
  errored: "errored",
  skipped: "skipped",
};

export function markOf({ outcome }: Verdict): keyof Tally {
  return COLUMNS[outcome];
}

export function tally(verdicts: Verdict[]): Tally {
  const counts: Tally = { passed: 0, known: 0, failed: 0, errored: 0, skipped: 0 };
  for (const verdict of verdicts) counts[markOf(verdict)]++;
  return counts;
}
