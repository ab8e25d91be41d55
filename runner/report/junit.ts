// `--junit`: a test suite per suite, and a test case per run. It is written in pieces, so memory does not grow with it.
import { begin } from "xmlbuilder";
import { failsTheRun, type Verdict } from "../judge/findings/finding.js";
import { excusedText } from "./common/excused.js";
import { repeatCommand } from "./common/repeat-command.js";
import type { Report } from "./common/report.js";
import { staleText, verdictText } from "./common/summary.js";
import { clipped, firstLine, inert, inertLines } from "./common/text.js";

type Entry = Pick<Verdict, "name" | "case" | "outcome" | "reason" | "missed" | "findings" | "excused">;
type Result = "failure" | "error" | "skipped";

const RESULTS: Record<Verdict["outcome"], Result | undefined> = {
  passed: undefined,
  failed: "failure",
  "passed-unexpectedly": "failure",
  errored: "error",
  skipped: "skipped",
  "failed-as-expected": "skipped",
};

const THE_RUN = "The run itself";
const LONGEST_MESSAGE = 300;

export function* junitReport(report: Report): Generator<string> {
  const entries = [...report.judgement.verdicts, ...looseEntries(report)];
  // Calls overlap and are not timed one by one. Equal shares make the sums that CI systems show come out right.
  const time = (runs: number): string => ((report.durationMs * runs) / 1000 / Math.max(entries.length, 1)).toFixed(6);
  const figures = (some: Entry[]): object => {
    const amount = (result: Result): number => some.filter((entry) => resultOf(entry) === result).length;
    const [failures, errors, skipped] = [amount("failure"), amount("error"), amount("skipped")];
    return { tests: some.length, failures, errors, skipped, time: time(some.length) };
  };
  // The JUnit schema's timestamp has neither a zone nor a fraction.
  const timestamp = report.header.startedAt.slice(0, 19);
  const written: string[] = [];
  const xml = begin({ invalidCharReplacement: "\ufffd" }, (piece) => written.push(piece));
  xml.dec("1.0", "UTF-8").ele("testsuites", { name: "rpc-parity", ...figures(entries) });
  for (const [name, suite] of Map.groupBy(entries, (entry) => entry.case.split("/", 1).join(""))) {
    xml.ele("testsuite", { name: inert(name), ...figures(suite), timestamp }).txt("\n");
    for (const entry of suite) {
      xml.ele("testcase", { classname: inert(entry.case), name: inert(entry.name), time: time(1) });
      const [result, text] = [resultOf(entry), inertLines(explanation(entry, report))];
      // Some systems show only the message, and others only the text.
      if (result) xml.ele(result, { message: clipped(firstLine(text), LONGEST_MESSAGE) }, text).up();
      else if (text !== "") xml.ele("system-out", {}, text).up();
      xml.up().txt("\n");
      if (written.length > 1000) yield written.splice(0).join("");
    }
    xml.up();
  }
  xml.end();
  yield `${written.join("")}\n`;
}

/** These fail the run and belong to no case, and a CI system that reads only this file has to see them. */
function looseEntries({ judgement: { problems, staleWaivers } }: Report): Entry[] {
  return [
    ...problems.filter(({ runCount }) => runCount === 0).map(({ message }) => message),
    ...staleWaivers.map(staleText),
  ].map((reason) => ({ name: firstLine(reason), case: THE_RUN, outcome: "errored", reason }));
}

function resultOf({ outcome, missed }: Entry): Result | undefined {
  return missed ? "error" : RESULTS[outcome];
}

function explanation(entry: Entry, { header }: Report): string {
  const advice = (entry.findings ?? []).flatMap((finding) => [
    ...(finding.waived ? [`Waived: ${finding.waived.reason}`] : []),
    ...(failsTheRun(finding) && finding.rule ? [`Rule: ${finding.rule}`] : []),
    ...(failsTheRun(finding) ? [`Repeat: ${repeatCommand(finding, header)}`] : []),
  ]);
  const late = entry.excused ? [`Excused as late: ${excusedText(entry.excused)}`] : [];
  return [verdictText(entry), ...late, ...new Set(advice)].filter(Boolean).join("\n");
}
