// `--markdown`, and the job summary in GitHub Actions. It names no time, so a committed copy changes only with results.
import type { Finding } from "../../judge/findings/finding.js";
import type { Header } from "../../recording/header.js";
import { Attribution } from "../common/attribution.js";
import { diffLines, findingTitle, outdatedWaiverText, whereShownText } from "../common/finding-text.js";
import { repeatCommand } from "../common/repeat-command.js";
import type { Report } from "../common/report.js";
import {
  caveatsOf,
  configLines,
  problemsOf,
  type Severity,
  severityOf,
  shardText,
  totalLines,
} from "../common/summary.js";
import { clipped } from "../common/text.js";
import { escaped, fenced } from "./markdown-text.js";
import { scorecard } from "./scorecard.js";

/** GitHub drops a step's summary that is over 1 MiB. */
export const SUMMARY_BYTES: number = 1024 * 1024;

const CUT_SHORT = "The rest is left out for size. `--html` and `--report-json` have all.\n";
const LONGEST_PROBLEM = 4000;

export function* markdownReport(report: Report, maxBytes: number = SUMMARY_BYTES): Generator<string> {
  let room = maxBytes - CUT_SHORT.length;
  let gap = "";
  for (const block of blocksOf(report)) {
    const piece = `${gap}${block}\n`;
    room -= Buffer.byteLength(piece) + 1;
    if (room < 0) return yield maxBytes > CUT_SHORT.length ? gap + CUT_SHORT : "";
    yield piece;
    gap = "\n";
  }
}

/** What matters most comes first, since the end may be cut. */
function* blocksOf(report: Report): Generator<string> {
  const { header, judgement } = report;
  const attribution = new Attribution(report);
  const bySeverity = Map.groupBy(judgement.findings, severityOf);
  const section = (severity: Severity, title: string): string[] => {
    const findings = bySeverity.get(severity) ?? [];
    const byParticipant = Map.groupBy(findings, (finding) => attribution.nameFor(finding));
    return [
      ...(findings.length > 0 ? [`## ${title}`] : []),
      ...[...byParticipant]
        .sort(([a], [b]) => a.localeCompare(b, "en"))
        .flatMap(([name, own]) => [`### ${escaped(name)}`, ...own.map((finding) => findingBlock(finding, header))]),
    ];
  };
  yield `# rpc-parity: ${judgement.green ? "passed" : "failed"}${shardText(header)}`;
  yield bullets([
    ...totalLines(judgement),
    ...configLines(header),
    `rpc-parity ${header.toolVersion}, Node ${header.node}, ${header.platform}`,
  ]);
  for (const { label, text } of problemsOf(judgement)) {
    yield `**${label}**\n\n${fenced(clipped(text, LONGEST_PROBLEM), "text")}`;
  }
  yield* scorecard(judgement.verdicts, attribution);
  yield* section("failing", "Failing findings");
  yield* section("warning", "Warnings");
  yield* section("waived", "Known faults");
  for (const { title, lines } of caveatsOf(judgement)) yield `## ${title}\n\n${bullets(lines)}`;
}

function findingBlock(finding: Finding, header: Header): string {
  const facts = Object.entries({
    Reason: finding.waived?.reason,
    Rule: finding.rule,
    Call: finding.example.call,
    Waiver: outdatedWaiverText(finding),
  }).flatMap(([label, text]) => (text ? [`${label}: ${text}`] : []));
  return [
    `#### ${escaped(findingTitle(finding))}`,
    bullets([...facts, whereShownText(finding)]),
    fenced(diffLines(finding).join("\n"), "diff"),
    fenced(repeatCommand(finding, header), header.platform === "win32" ? "powershell" : "sh"),
  ].join("\n\n");
}

function bullets(lines: string[]): string {
  return lines.map((line) => `- ${escaped(line)}`).join("\n");
}
