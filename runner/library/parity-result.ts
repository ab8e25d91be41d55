import type { Judgement } from "../judge/findings/finding.js";
import type { Attempt } from "../recording/records.js";
import { excusedLines } from "../report/common/excused.js";
import { normaliserLines } from "../report/common/summary.js";

export interface ParityResult extends Judgement {
  /** What was recorded, with secrets replaced. `run` is the name of the transport. */
  attempts: Attempt[];
}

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
