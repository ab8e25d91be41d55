// `--report-json`. docs/reports.md describes the fields.
import type { Finding, Verdict } from "../judge/findings/finding.js";
import type { Header } from "../recording/header.js";
import { sideLabels } from "./common/finding-text.js";
import { repeatCommand } from "./common/repeat-command.js";
import type { Report } from "./common/report.js";
import { waiverText } from "./common/waiver-text.js";

const OUTCOMES: Record<Verdict["outcome"], string> = {
  passed: "passed",
  failed: "failed",
  "failed-as-expected": "failed-as-expected",
  "passed-unexpectedly": "passed-unexpectedly",
  errored: "failed",
  skipped: "not-run",
};

/** In pieces, so that a run of any size never has to be one string. */
export function* jsonReport({ header, judgement, durationMs }: Report): Generator<string> {
  const { green, totals, problems, staleWaivers, blindSpots, normalisers, notCompared, withoutJournal } = judgement;
  const summary = {
    green,
    totals,
    durationMs,
    shard: header.shard && `${header.shard.index}/${header.shard.count}`,
    config: header.config,
    leftOut: header.leftOut,
    programs: header.programs,
    findings: judgement.findings.map((finding) => findingJson(finding, header)),
    problems,
    staleWaivers: staleWaivers.map(({ source, reason, flaw }) => ({ source, reason, flaw })),
    excused: judgement.verdicts.flatMap(({ name, excused }) => (excused ? [{ run: name, differences: excused }] : [])),
    notCompared: { alone: notCompared, withoutJournal, blindSpots, normalisers },
  };
  yield `${JSON.stringify(summary, null, 2).slice(0, -2)},\n  "tests": [`;
  const numbers = new Map(judgement.findings.map((finding, index) => [finding, index]));
  for (const [index, { name, case: caseName, at, outcome, reason, findings }] of judgement.verdicts.entries()) {
    const test = {
      name,
      outcome: OUTCOMES[outcome],
      reason,
      case: caseName,
      ...at,
      findings: findings?.map((each) => numbers.get(each)),
    };
    yield `${index > 0 ? "," : ""}\n    ${JSON.stringify(test)}`;
  }
  yield "\n  ]\n}\n";
}

function findingJson(finding: Finding, header: Header): object {
  const { kind, level, cases, differences, waived, where, elsewhere, tie, unstable } = finding;
  const [{ path, value, reference }] = differences;
  const [ours, theirs] = sideLabels(finding);
  const hasOddOneOut = !tie && !unstable && (kind === "parity" || elsewhere.length > 0);
  return {
    kind,
    case: cases[0],
    path,
    values: { [ours]: value, [theirs]: reference },
    waived: waived !== undefined,
    level,
    rule: finding.rule,
    oddOneOut: hasOddOneOut ? ours : null,
    unstable,
    where,
    elsewhere,
    differences,
    cases,
    runs: finding.runCount,
    example: finding.example.run,
    source: finding.example.source,
    repeat: repeatCommand(finding, header),
    waiver: waived,
    suggestedWaiver: waived ? undefined : finding.suggestedWaivers.map(waiverText).join("\n"),
  };
}
