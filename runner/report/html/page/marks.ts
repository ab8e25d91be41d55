import type { Mark } from "../../common/tally.js";

/** The worst comes first. Each has a sign, so that colour is never the only clue. */
export const MARKS: { mark: Mark; word: string; sign: string }[] = [
  { mark: "failed", word: "failed", sign: "✕" },
  { mark: "errored", word: "errored", sign: "!" },
  { mark: "known", word: "waived", sign: "~" },
  { mark: "passed", word: "passed", sign: "✓" },
  { mark: "skipped", word: "skipped", sign: "–" },
];
