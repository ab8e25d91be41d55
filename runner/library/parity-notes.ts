import { excusedLines } from "../report/common/excused.js";
import { normaliserLines } from "../report/common/summary.js";
import type { ParityResult } from "./parity-result.js";

/** What a result leaves out, one line each, so that nothing is ignored silently. */
export function notesOn({ verdicts, attempts, findings, normalisers }: ParityResult): string[] {
  const withoutJournal = attempts.filter(
    ({ pace, outcome }) =>
      pace === "full" && outcome.kind === "observed" && outcome.observation.calls.every(({ journal }) => !journal),
  );
  return [
    ...verdicts.flatMap(({ name, outcome, reason }) => (outcome === "skipped" ? [`skipped ${name}: ${reason}`] : [])),
    ...(withoutJournal.length > 0 ? [`no journal on ${withoutJournal.map(({ run }) => run).join(", ")}`] : []),
    ...findings.flatMap(({ waived, differences }) =>
      waived ? [`waived ${differences[0].path}: ${waived.reason}`] : [],
    ),
    ...excusedLines(verdicts).map((line) => `excused as late: ${line}`),
    ...normaliserLines({ normalisers }),
  ];
}
