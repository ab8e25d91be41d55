// The report that ends `run` and `report`.
import { TRANSPORTS } from "../contract/transports.js";
import { type Finding, failsTheRun, type Judgement, type Verdict } from "../judge/finding.js";
import { groupBy } from "../judge/group-by.js";
import { findingText, findingTitle } from "./finding-text.js";
import { repeatCommand } from "./repeat-command.js";
import type { Report } from "./report.js";
import { tally } from "./tally.js";
import { count, indented, inert, paint, type TextStyle, whereText } from "./text.js";

const MAX_FINDINGS_SHOWN = 50;
const MAX_LINES_PER_LIST = 20;

export function terminalReport(report: Report, style: TextStyle): string {
  const { judgement } = report;
  return blocks([
    ...tables(judgement.verdicts, style),
    waivedList(judgement.findings, style),
    skipList(judgement.verdicts, style),
    limitsList(judgement, style),
    ...causeBlocks(report, judgement.findings, style),
    totals(report, style),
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
    ...shown.filter((finding) => !failsTheRun(finding)).map(text),
    ...shown.filter(failsTheRun).map(text),
    open.length > shown.length
      ? `${count(open.length - shown.length, "more finding")}: --html and --report-json have all.`
      : "",
    ...judgement.staleWaivers.map(({ source, reason }) =>
      [
        `${paint(style, "red", "STALE")} ${inert(`the waiver at ${source} matches nothing that happened. Remove or correct it.`)}`,
        ...indented(`Its reason: ${reason}`, "   "),
      ].join("\n"),
    ),
    ...judgement.problems.map(({ message, runCount }) => {
      const [first, ...rest] = indented(message, "   ");
      const lost = runCount > 0 ? [`   This left ${count(runCount, "run")} without a result.`] : [];
      return [`${paint(style, "red", "ERROR")} ${first?.trimStart()}`, ...rest, ...lost].join("\n");
    }),
  ];
}

function tables(verdicts: Verdict[], style: TextStyle): string[] {
  const known: readonly string[] = TRANSPORTS;
  const rank = (name: string): number => (known.includes(name) ? known.indexOf(name) : known.length);
  const byTransport = [...groupBy(verdicts, ({ at }) => at.transport)].sort(([a], [b]) => rank(a) - rank(b));
  const byPair = [
    ...groupBy(verdicts, ({ at }) =>
      at.client ? `${at.client} -> ${at.server}` : (at.side ?? at.server ?? "service"),
    ),
  ];
  return [table("Transport", byTransport, style), byPair.length > 1 ? table("Client -> server", byPair, style) : ""];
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

function list(title: string, lines: string[], style: TextStyle): string {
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

function skipList(verdicts: Verdict[], style: TextStyle): string {
  // A missing toolchain is what the reader can do something about.
  const skipped = verdicts.filter(({ outcome, missed }) => outcome === "skipped" && !missed);
  const reasons = [...groupBy(skipped, ({ reason }) => reason)].sort(
    ([, [a]], [, [b]]) => Number(a.unsupported ?? false) - Number(b.unsupported ?? false),
  );
  return list(
    "Skipped",
    reasons.map(([reason, runs]) => `${count(runs.length, "run")}: ${reason}`),
    style,
  );
}

/** What the run could not look at, or was told to look away from. */
function limitsList({ notCompared, withoutJournal, blindSpots, normalisers }: Judgement, style: TextStyle): string {
  return list(
    "Not compared",
    [
      ...(notCompared > 0 ? [`${count(notCompared, "run")} had no other run to be compared with`] : []),
      ...(withoutJournal > 0
        ? [`the handler's side of ${count(withoutJournal, "run")} was not observed: the server keeps no journal`]
        : []),
      ...blindSpots.map(
        ({ role, implementation, path, reason }) => `${path} was not observed for ${role} ${implementation}: ${reason}`,
      ),
      ...normalisers.map(({ reason, ...rule }) => `${Object.entries(rule).flat().join(" ")}: ${reason}`),
    ],
    style,
  );
}

function totals({ judgement, durationMs, header: { shard } }: Report, style: TextStyle): string {
  const { findings, green, verdicts, staleWaivers, problems } = judgement;
  const { passed, known, failed, errored, skipped } = tally(verdicts);
  const failing = findings.filter(failsTheRun).length;
  const waived = findings.filter((finding) => finding.waived).length;
  const extras = [
    ...(staleWaivers.length > 0 ? [count(staleWaivers.length, "stale waiver")] : []),
    ...(problems.length > 0 ? [count(problems.length, "error")] : []),
  ];
  const verdict = green ? paint(style, "green", "PASSED") : paint(style, "red", "FAILED");
  return [
    `Runs: ${passed} passed, ${failed} failed, ${errored} errored, ${known} waived, ${skipped} skipped`,
    `Findings: ${[`${failing} failing`, count(findings.length - failing - waived, "warning"), `${waived} waived`, ...extras].join(", ")}`,
    `${verdict} in ${(durationMs / 1000).toFixed(1)} s${shard ? ` (shard ${shard.index}/${shard.count})` : ""}`,
  ].join("\n");
}
