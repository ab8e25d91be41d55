// What every format says of a run as a whole. The text is raw: each format makes it safe in its own way.
import { TRANSPORTS } from "../../contract/transports.js";
import { type Finding, failsTheRun, type Judgement, type Verdict } from "../../judge/findings/finding.js";
import type { Header } from "../../recording/header.js";
import type { Waiver } from "../../recording/waiver.js";
import { EXCUSED_TITLE, excusedLines } from "./excused.js";
import { tally } from "./tally.js";
import { count } from "./text.js";

export type Severity = "failing" | "warning" | "waived";

export function severityOf(finding: Finding): Severity {
  return failsTheRun(finding) ? "failing" : finding.waived ? "waived" : "warning";
}

export function totalLines({ findings, verdicts, staleWaivers, problems }: Judgement): string[] {
  const { passed, known, failed, errored, skipped } = tally(verdicts);
  const amount = (severity: Severity): number => findings.filter((each) => severityOf(each) === severity).length;
  const late = verdicts.filter(({ excused }) => excused).length;
  const causes = [
    `${amount("failing")} failing`,
    count(amount("warning"), "warning"),
    `${amount("waived")} waived`,
    ...(staleWaivers.length > 0 ? [count(staleWaivers.length, "stale waiver")] : []),
    ...(problems.length > 0 ? [count(problems.length, "error")] : []),
    ...(late > 0 ? [`${count(late, "run")} excused as late`] : []),
  ];
  return [
    `Runs: ${passed} passed, ${failed} failed, ${errored} errored, ${known} waived, ${skipped} skipped`,
    `Findings: ${causes.join(", ")}`,
  ];
}

/** Nothing for a recording that does not say. */
export function configLines({ config }: Header): string[] {
  return config === undefined ? [] : [`Config: ${config ?? "none, so the defaults apply"}`];
}

export function shardText({ shard }: Header): string {
  return shard ? ` (shard ${shard.index}/${shard.count})` : "";
}

export function staleText({ source, flaw = "matches nothing that happened." }: Waiver): string {
  return `the waiver at ${source} ${flaw} Remove or correct it.`;
}

export function verdictText({ outcome, reason = "" }: Pick<Verdict, "outcome" | "reason">): string {
  if (outcome === "passed-unexpectedly") return "it was expected to fail but did not";
  return outcome === "failed-as-expected" ? `failed as expected: ${reason}` : reason;
}

/** All that keeps the run from being green and is no finding. */
export function problemsOf(judgement: Judgement): ProblemText[] {
  return [...errorsAndStaleWaivers(judgement), ...unexpectedPasses(judgement)];
}

export function unexpectedPasses({ verdicts }: Judgement): ProblemText[] {
  const names = verdicts.filter(({ outcome }) => outcome === "passed-unexpectedly").map(({ name }) => name);
  const text = [`${count(names.length, "run")} listed as known failing passed:`, ...names].join("\n");
  return names.length > 0 ? [{ label: "Unexpected pass", text }] : [];
}

export function errorsAndStaleWaivers({ problems, staleWaivers }: Judgement): ProblemText[] {
  return [
    ...problems.map(({ message, runCount }) => ({
      label: "Error",
      text: runCount > 0 ? `${message}\nThis left ${count(runCount, "run")} without a result.` : message,
    })),
    ...staleWaivers.map((waiver) => ({
      label: "Stale waiver",
      text: `${staleText(waiver)}\nIts reason: ${waiver.reason}`,
      source: waiver.source,
    })),
  ];
}

export interface ProblemText {
  label: string;
  /** Its first line can stand alone. */
  text: string;
  /** `file:line` */
  source?: string;
}

export function leftOutLines({ leftOut }: Header): string[] {
  return leftOut ? [`${count(leftOut, "more run")}: left out by --run or --skip, and not counted`] : [];
}

export function skipLines({ verdicts }: Judgement): string[] {
  const skipped = verdicts.filter(({ outcome, missed }) => outcome === "skipped" && !missed);
  // A missing toolchain comes first, as it is what the reader can do something about.
  return [...Map.groupBy(skipped, ({ reason }) => reason)]
    .sort(([, [a]], [, [b]]) => Number(a.unsupported ?? false) - Number(b.unsupported ?? false))
    .map(([reason, runs]) => `${count(runs.length, "run")}: ${reason}`);
}

/** What was not observed or not compared. */
export function unobservedLines({ notCompared, withoutJournal, blindSpots }: Judgement): string[] {
  return [
    ...(notCompared > 0 ? [`${count(notCompared, "run")} had no other run to be compared with`] : []),
    ...(withoutJournal > 0
      ? [`the handler's side of ${count(withoutJournal, "run")} was not observed: the server keeps no journal`]
      : []),
    ...blindSpots.map(
      ({ role, implementation, path, reason }) => `${path} was not observed for ${role} ${implementation}: ${reason}`,
    ),
  ];
}

/** What the user's normalisers left out. */
export function normaliserLines({ normalisers }: Pick<Judgement, "normalisers">): string[] {
  return normalisers.map(({ reason, ...rule }) => `${Object.entries(rule).flat().join(" ")}: ${reason}`);
}

/** What was not checked, under headings. */
export function caveatsOf(judgement: Judgement): { title: string; lines: string[] }[] {
  return [
    { title: "Skipped", lines: skipLines(judgement) },
    { title: EXCUSED_TITLE, lines: excusedLines(judgement.verdicts) },
    { title: "Not observed", lines: unobservedLines(judgement) },
    { title: "Ignored by the project's normalisers", lines: normaliserLines(judgement) },
  ].filter(({ lines }) => lines.length > 0);
}

export function transportOrder(a: string, b: string): number {
  const known: readonly string[] = TRANSPORTS;
  const rank = (name: string): number => (known.includes(name) ? known.indexOf(name) : known.length);
  return rank(a) - rank(b);
}
