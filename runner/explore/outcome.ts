// The end of an exploration: the report on the cases that it kept, and what to tell of the rest.
import type { RunDescription } from "../recording/header.js";
import type { Secrets } from "../recording/secrets/secrets.js";
import type { Report } from "../report/common/report.js";
import { configLines, skipLines, totalLines } from "../report/common/summary.js";
import { count, inert, type TextStyle } from "../report/common/text.js";
import { blocks, causeBlocks, list, verdictLine } from "../report/terminal/terminal.js";
import { startRecording } from "../session/recorded-session.js";
import { judgeRecordings } from "../session/stored-recordings.js";
import type { Exploration } from "./search/exploration.js";
import type { TrialRunner } from "./search/trials.js";

/** Records the plainest case and the counterexamples, and judges them as `report` would. */
export function reportOf(
  { plainestTrial, counterexamples, counts, elapsedMs }: Exploration<object>,
  { schemas, faults }: TrialRunner<object>,
  description: RunDescription,
  options: { record?: string; secrets: Secrets },
): Report {
  const found = counterexamples.map(({ trial }) => trial);
  const withPlainest =
    !plainestTrial || found.some(({ entry }) => entry.name === plainestTrial.entry.name) ? [] : [plainestTrial];
  const kept = [...found, ...withPlainest].flatMap(({ planned, ...rest }) => (planned ? [{ planned, ...rest }] : []));
  const { secrets } = options;
  // The waivers quote what was observed, and stand in the header, ahead of it.
  for (const { planned, attempts } of kept) {
    for (const { outcome } of attempts) secrets.learnFrom(outcome, planned.case.call !== undefined);
  }
  const waivers = kept
    .flatMap(({ waivers }) => waivers)
    .map((waiver) => ({ ...waiver, accept: secrets.hideInValues(waiver.accept) }));
  const rules = { ...description.rules, waivers };
  const plan = kept.map(({ planned }) => planned);
  const recording = startRecording({ plan, schemas }, { ...description, rules }, options);
  for (const [index, { attempts }] of kept.entries())
    for (const attempt of attempts) recording.addAttempt(index, attempt);
  for (const fault of faults) recording.addFault(fault);
  if (!plainestTrial) recording.addFault("the time was up before the first call had been answered");
  else if (counts.tried + found.length + faults.size === 0 && plainestTrial.attempts.length > 0) {
    recording.addFault("no generated case was judged, so nothing was explored");
  }
  recording.end(Math.round(elapsedMs));
  return judgeRecordings([recording]);
}

export function explorationText(
  report: Report,
  { counterexamples, counts, waived, falseAlarms, unconfirmed }: Exploration<object>,
  { seed, file, runCount }: { seed: number; file: string; runCount: number },
  style: TextStyle,
): string {
  const { judgement } = report;
  const { findings, verdicts } = judgement;
  const [, findingTotals] = totalLines(judgement);
  const unplayable = counts.unplayable > 0 ? `, and ${counts.unplayable} more that these programs cannot play` : "";
  const kept = counterexamples.map(
    ({ trial, isMinimal }) => `${trial.entry.name}${isMinimal ? "" : " (not fully shrunk)"}`,
  );
  const skips = verdicts.filter(({ unsupported }) => !unsupported);
  const unjudged =
    counts.unjudged > 0
      ? [`${count(counts.unjudged, "more case")} had no expectation, and no second run to be compared with`]
      : [];
  const notConfirmed = [
    ...[...falseAlarms].map(([kind, times]) => `${kind}: did not show again (${count(times, "case")})`),
    ...unconfirmed.map((kind) => `${kind}: the time was up`),
  ];
  return blocks([
    list(
      "Like what a waiver accepts, and not followed up",
      [...waived].map(([source, cases]) => `${source}: ${count(cases, "case")}`),
      style,
    ),
    list("Skipped", skipLines({ ...judgement, verdicts: skips }), style),
    list("Not compared", unjudged, style),
    list("Seen and not confirmed", notConfirmed, style),
    ...causeBlocks(report, findings, style),
    list(inert(`Written to ${file}`), kept, style),
    [
      ...configLines(report.header).map(inert),
      `Explored: ${count(counts.tried, "case")} from seed ${seed}${unplayable}; ${count(runCount, "run")} with shrinking`,
      findingTotals,
      verdictLine(report, style),
    ].join("\n"),
  ]);
}
