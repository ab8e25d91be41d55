// Turns a report into the page's model. Runs share coordinates and results, so each costs two numbers.
import { hash } from "node:crypto";
import { type Finding, failsTheRun, type Verdict } from "../../judge/findings/finding.js";
import type { Header } from "../../recording/header.js";
import { isObject } from "../../recording/json.js";
import type { Coordinates } from "../../recording/records.js";
import { Attribution, participantText } from "../common/attribution.js";
import { outdatedWaiverText, sideLabels, whereShownText } from "../common/finding-text.js";
import { repeatCommand } from "../common/repeat-command.js";
import type { Report } from "../common/report.js";
import {
  caveatsOf,
  configLines,
  type ProblemText,
  problemsOf,
  severityOf,
  shardText,
  transportOrder,
  verdictText,
} from "../common/summary.js";
import { markOf, tally } from "../common/tally.js";
import { clipped, count, firstLine, inert, inertLines, valueText, whereText } from "../common/text.js";
import { waiverText } from "../common/waiver-text.js";
import type { PageCause, PageCoordinates, PageModel, Result } from "./page/model.js";

const LONGEST_REASON = 400;
const LONGEST_MESSAGE = 50_000;

export function pageModel(report: Report): PageModel {
  const { header, judgement, durationMs } = report;
  const attribution = new Attribution(report);
  const { findings, verdicts } = judgement;
  const problems = problemsOf(judgement).map(problemCause);
  const numbers = new Map(findings.map((finding, index) => [finding, problems.length + index]));
  const [coordinates, results] = [new Pool<PageCoordinates>(), new Pool<Result>()];
  const resultOf = (verdict: Verdict): Result => ({
    mark: markOf(verdict),
    reason: inertLines(clipped(verdictText(verdict), LONGEST_REASON)),
    causes: (verdict.findings ?? []).flatMap((finding) => numbers.get(finding) ?? []),
  });
  const cases = [...Map.groupBy(verdicts, (verdict) => verdict.case)].map(([name, runs]) => ({
    name: inert(name),
    topic: inert(runs[0].subject),
    runs: runs.flatMap((verdict) => [coordinates.add(pageCoordinates(verdict.at)), results.add(resultOf(verdict))]),
  }));
  return {
    green: judgement.green,
    about: [
      `${header.startedAt.slice(0, 16).replace("T", " ")} UTC`,
      `${(durationMs / 1000).toFixed(1)} s${shardText(header)}`,
      ...configLines(header).map(inert),
      `rpc-parity ${header.toolVersion}`,
      `Node ${header.node} on ${header.platform}`,
    ],
    programs: header.programs.map((program) => inert(participantText(program))).sort(),
    totals: tally(verdicts),
    causes: withDistinctIds([...problems, ...findings.map((finding) => findingCause(finding, header, attribution))]),
    caveats: caveatsOf(judgement).map(({ title, lines }) => ({ title, lines: lines.map(inertLines) })),
    transports: [...new Set(coordinates.items.map(({ transport }) => transport))].sort(transportOrder),
    coordinates: coordinates.items,
    results: results.items,
    cases,
  };
}

/** Keeps one of each value. */
class Pool<Item> {
  readonly items: Item[] = [];
  private readonly positions = new Map<string, number>();

  add(item: Item): number {
    const key = JSON.stringify(item);
    return this.positions.getOrInsertComputed(key, () => this.items.push(item) - 1);
  }
}

function pageCoordinates({ transport, client, server, side, codec, compression, tls }: Coordinates): PageCoordinates {
  const axes = [codec, compression, tls && tls !== "off" && `TLS ${tls}`].filter(Boolean).join(", ");
  const shown = (name?: string): string | undefined => name && inert(name);
  return { transport: inert(transport), client: shown(client), server: shown(server), side: shown(side), axes };
}

function problemCause({ label, text }: ProblemText): PageCause {
  const message = inertLines(clipped(text, LONGEST_MESSAGE));
  const title = clipped(firstLine(message), LONGEST_REASON);
  return { id: digest([label, title]), severity: "trouble", label, title, subtitle: "", facts: [], message };
}

function findingCause(finding: Finding, header: Header, attribution: Attribution): PageCause {
  const { kind, unstable, cases, differences, example, waived } = finding;
  const [{ path }] = differences;
  const facts = Object.entries({
    Where: whereShownText(finding).replace(/^Where: /, ""),
    "Under test": attribution.nameFor(finding),
    Rule: finding.rule,
    Waived: waived && `${waived.reason}${waived.source ? ` (${waived.source})` : ""}`,
    Waiver: outdatedWaiverText(finding),
    Example: example.run,
    Call: example.call,
    Written: example.source,
  });
  return {
    id: digest([kind, path, cases[0], whereText(finding.where)]),
    severity: severityOf(finding),
    label: unstable ? "unstable" : kind,
    title: inert(path),
    subtitle: inert(`${cases[0]}${cases.length > 1 ? ` and ${count(cases.length - 1, "more case")}` : ""}`),
    facts: facts.flatMap(([label, text]) => (text ? [[label, inertLines(text.trim())] as [string, string]] : [])),
    finding: {
      runCount: finding.runCount,
      cases: cases.map(inert),
      sides: sideLabels(finding).map(inert) as [string, string],
      differences: differences.map(({ path, note, value, reference }) => ({
        path: inert(path),
        note: note && inert(note),
        values: [valueText(value), valueText(reference)],
      })),
      repeat: repeatCommand(finding, header),
      waiver:
        header.waiverFile && failsTheRun(finding)
          ? { file: inert(header.waiverFile), text: finding.suggestedWaivers.map(waiverText).join("\n") }
          : undefined,
      exchange: example.trace && { run: inert(example.tracedRun ?? "the example"), lines: example.trace.map(inert) },
      journal:
        example.journal && isObject(example.journal)
          ? Object.entries(example.journal).map(([field, value]) => [field, valueText(value)])
          : undefined,
    },
  };
}

function digest(parts: unknown[]): string {
  return hash("sha256", JSON.stringify(parts)).slice(0, 8);
}

function withDistinctIds(causes: PageCause[]): PageCause[] {
  for (const [id, [, ...twins]] of Map.groupBy(causes, (cause) => cause.id)) {
    for (const [index, twin] of twins.entries()) twin.id = `${id}-${index + 2}`;
  }
  return causes;
}
