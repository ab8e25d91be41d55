// The report that ends `run` and `report`.
import { type Finding, failsTheRun, type Verdict } from "../../judge/findings/finding.js";
import { EXCUSED_TITLE, excusedLines } from "../common/excused.js";
import { findingText, findingTitle } from "../common/finding-text.js";
import { repeatCommand } from "../common/repeat-command.js";
import type { Report } from "../common/report.js";
import {
  configLines,
  errorsAndStaleWaivers,
  leftOutLines,
  normaliserLines,
  type ProblemText,
  shardText,
  skipLines,
  totalLines,
  transportOrder,
  unexpectedPasses,
  unobservedLines,
} from "../common/summary.js";
import { tally } from "../common/tally.js";
import { count, indented, inert, paint, type TextStyle, whereText } from "../common/text.js";

const MAX_FINDINGS_SHOWN = 50;
const MAX_LINES_PER_LIST = 20;

export function terminalReport(report: Report, style: TextStyle): string {
  const { judgement } = report;
  return blocks([
    ...tables(judgement.verdicts, style),
    waivedList(judgement.findings, style),
    list("Skipped", [...leftOutLines(report.header), ...skipLines(judgement)], style),
    list("Not compared", [...unobservedLines(judgement), ...normaliserLines(judgement)], style),
    ...causeBlocks(report, judgement.findings, style),
    ...unexpectedPasses(judgement).map((problem) => problemBlock(problem, style)),
    [...configLines(report.header).map(inert), ...totalLines(judgement), verdictLine(report, style)].join("\n"),
  ]);
}

export function blocks(parts: string[]): string {
  return `${parts.filter((part) => part !== "").join("\n\n")}\n`;
}

/** What went wrong, with the findings that fail the run last, where they stay on the screen. */
export function causeBlocks({ judgement, header }: Report, findings: Finding[], style: TextStyle): string[] {
  const open = findings.filter(({ waived }) => !waived);
  const shown = open.slice(0, MAX_FINDINGS_SHOWN);
  const text = (finding: Finding): string =>
    findingText(finding, { style, repeat: repeatCommand(finding, header), waiverFile: header.waiverFile });
  return [
    list(EXCUSED_TITLE, excusedLines(judgement.verdicts), style),
    ...shown.filter((finding) => !failsTheRun(finding)).map(text),
    ...shown.filter(failsTheRun).map(text),
    open.length > shown.length
      ? `${count(open.length - shown.length, "more finding")}: --html and --report-json have all.`
      : "",
    ...errorsAndStaleWaivers(judgement).map((problem) => problemBlock(problem, style)),
  ];
}

function problemBlock({ label, text }: ProblemText, style: TextStyle): string {
  const [first, ...rest] = indented(text, "   ");
  const tag = label.replace(/ .*/, "").toUpperCase();
  return [`${paint(style, "red", tag)} ${first?.trimStart()}`, ...rest].join("\n");
}

function tables(verdicts: Verdict[], style: TextStyle): string[] {
  const byTransport = [...Map.groupBy(verdicts, ({ at }) => at.transport)].sort(([a], [b]) => transportOrder(a, b));
  const rows = (title: string, own: Verdict[], key: (verdict: Verdict) => string): string => {
    const groups = [...Map.groupBy(own, key)];
    return groups.length > 1 || (groups.length > 0 && own.length < verdicts.length) ? table(title, groups, style) : "";
  };
  const [calls, scenarios] = [verdicts.filter(({ at }) => at.client), verdicts.filter(({ at }) => !at.client)];
  return [
    table("Transport", byTransport, style),
    rows("Client -> server", calls, ({ at }) => `${at.client} -> ${at.server}`),
    rows("Service", scenarios, ({ at }) => [at.server, at.side].filter(Boolean).join(", side ")),
  ];
}

function table(title: string, rows: [string, Verdict[]][], style: TextStyle): string {
  const width = Math.max(title.length, ...rows.map(([name]) => inert(name).length));
  const line = (name: string, cells: (string | number)[]): string =>
    inert(name).padEnd(width) + cells.map((cell) => String(cell).padStart(9)).join("");
  return [
    paint(style, "bold", line(title, ["passed", "waived", "failed", "errored", "skipped"])),
    ...rows.map(([name, verdicts]) => {
      const { passed, known, failed, errored, skipped } = tally(verdicts);
      const text = line(name, [passed, known, failed, errored, skipped]);
      return failed + errored > 0 ? paint(style, "red", text) : text;
    }),
  ].join("\n");
}

export function list(title: string, lines: string[], style: TextStyle): string {
  if (lines.length === 0) return "";
  const more = lines.length - MAX_LINES_PER_LIST;
  const shown =
    more > 0 ? [...lines.slice(0, MAX_LINES_PER_LIST), `and ${more} more, which --html and --report-json list`] : lines;
  return [paint(style, "bold", title), ...shown.map((line) => `   ${inert(line)}`)].join("\n");
}

function waivedList(findings: Finding[], style: TextStyle): string {
  const waived = findings.filter((finding) => finding.waived);
  const line = (finding: Finding): string => `${findingTitle(finding)} (${whereText(finding.where)})`;
  return list("Waived", waived.map(line), style);
}

export function verdictLine({ judgement, durationMs, header }: Report, style: TextStyle): string {
  const verdict = judgement.green ? paint(style, "green", "PASSED") : paint(style, "red", "FAILED");
  return `${verdict} in ${(durationMs / 1000).toFixed(1)} s${shardText(header)}`;
}
