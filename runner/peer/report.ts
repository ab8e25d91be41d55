// The report that ends `rpc-parity --mode`: connectconformance's lines, which its users' scripts read.
import { failsTheRun, type Verdict } from "../judge/findings/finding.js";
import type { Report } from "../report/common/report.js";
import { configLines } from "../report/common/summary.js";
import { tally } from "../report/common/tally.js";
import { count, firstLine, indented, inert, type TextStyle } from "../report/common/text.js";
import { causeBlocks } from "../report/terminal/terminal.js";

export function peerReport(report: Report, style: TextStyle): string {
  const { verdicts, findings } = report.judgement;
  const { compat } = report.header.rules;
  const listed = verdicts
    .filter((verdict) => verdict.outcome !== "passed" && verdict.outcome !== "skipped" && !verdict.missed)
    .map((verdict) => ({ key: Buffer.from(verdict.name), text: entry(verdict, style) }))
    .sort((a, b) => Buffer.compare(a.key, b.key))
    .map(({ text }) => text);
  const unrun = [...Map.groupBy(verdicts, (verdict) => verdict.case)]
    .filter(([, own]) => own.every(({ outcome, missed, further }) => outcome === "skipped" && !missed && !further))
    .map(([name, [{ reason = "" }]]) => inert(`SKIPPED: ${name}: ${reason}`));
  const causes = causeBlocks(report, compat ? [] : findings, style).filter((block) => block !== "");
  const further = verdicts.filter((verdict) => verdict.further);
  const warnings = findings.filter((finding) => !finding.waived && !failsTheRun(finding)).length;
  const parts = [
    ...(listed.length > 0 ? [listed.join("\n")] : []),
    ...(unrun.length > 0 ? [unrun.join("\n")] : []),
    ...causes,
    [
      ...(compat ? [] : [...configLines(report.header).map(inert), furtherLine(further, warnings)]),
      ...closingLines(verdicts),
    ].join("\n"),
  ];
  return `${parts.join("\n\n")}\n`;
}

function entry({ name, outcome, reason = "", trace }: Verdict, style: TextStyle): string {
  if (outcome === "passed-unexpectedly") return `FAILED: ${inert(name)} was expected to fail but did not`;
  const known = outcome === "failed-as-expected";
  // The whole message of a program's fault stands once, below the list.
  const reasons = outcome === "errored" ? firstLine(reason) : reason;
  const exchange = style.trace && trace && !known ? ["---- HTTP Trace ----", ...trace, "--------------------"] : [];
  return [
    known ? `INFO: ${inert(name)} failed (as expected):` : `FAILED: ${inert(name)}:`,
    ...[reasons, ...exchange].flatMap((text) => indented(text, "\t")),
  ].join("\n");
}

function furtherLine(further: Verdict[], warnings: number): string {
  const { passed, failed, errored, known } = tally(further);
  return `Further cases, included below: ${passed} ok, ${failed + errored} not ok, ${known} known. In all, ${count(warnings, "warning")}.`;
}

function closingLines(verdicts: Verdict[]): string[] {
  const { passed, failed, errored, known } = tally(verdicts.filter(({ missed }) => !missed));
  const missed = (outcome: Verdict["outcome"]): number =>
    verdicts.filter((each) => each.missed && each.outcome === outcome).length;
  const [unsent, unsupported] = [missed("errored"), missed("skipped")];
  return [
    `Total cases: ${passed + failed + errored + known + unsent + unsupported}`,
    `${passed} passed, ${failed + errored} failed`,
    ...(unsent > 0 ? [`Another ${unsent} could not be run due to client timing out or exiting prematurely.`] : []),
    ...(unsupported > 0
      ? [`Another ${unsupported} could not be run because rpc-parity does not support them yet.`]
      : []),
    ...(known > 0 ? [`(Another ${known} failed as expected due to being known failures/flakes.)`] : []),
  ];
}
