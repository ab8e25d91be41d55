import type { Verdict } from "../../judge/findings/finding.js";

/** `known` is waived, or listed as known. */
export type Mark = "passed" | "known" | "failed" | "errored" | "skipped";

const MARKS: Record<Verdict["outcome"], Mark> = {
  passed: "passed",
  "failed-as-expected": "known",
  failed: "failed",
  "passed-unexpectedly": "failed",
  errored: "errored",
  skipped: "skipped",
};

export function markOf({ outcome }: Verdict): Mark {
  return MARKS[outcome];
}

export function tally(verdicts: Verdict[]): Record<Mark, number> {
  const counts = { passed: 0, known: 0, failed: 0, errored: 0, skipped: 0 };
  for (const verdict of verdicts) counts[markOf(verdict)]++;
  return counts;
}
