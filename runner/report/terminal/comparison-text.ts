// What `rpc-parity compare` prints.
import type { Change, Comparison, Unmatched } from "../../judge/compare/comparison.js";
import { coordinateSet, describeRuns, except } from "../../judge/findings/where.js";
import type { Coordinates } from "../../recording/records.js";
import type { Recording } from "../../recording/storage/recording.js";
import { participantText } from "../common/attribution.js";
import { sideBySide } from "../common/finding-text.js";
import { count, indented, inert, paint, type TextStyle, whereText } from "../common/text.js";
import { blocks } from "./terminal.js";

const INDENT = "   ";

export function hasChanged({ changes, gone, added }: Comparison): boolean {
  return [changes, gone.cases, gone.runs, added.cases, added.runs].some((list) => list.length > 0);
}

/** `problems` say why the recordings cannot be wholly compared. */
export function comparisonText(
  comparison: Comparison,
  [before, after]: [Recording, Recording],
  problems: string[],
  style: TextStyle,
): string {
  const { changes, gone, added, matched, comparedCount, renamings } = comparison;
  const verdict = hasChanged(comparison) ? "CHANGED" : problems.length > 0 ? "NOT COMPARED" : "NO CHANGE";
  const sizeOf = ({ cases, runs }: Unmatched): string =>
    `${count(cases.length, "case")}${runs.length > 0 ? ` and ${count(runs.length, "run")}` : ""}`;
  return blocks([
    [
      `Old: ${sourceText(before)}`,
      `New: ${sourceText(after)}`,
      ...renamings.map(({ key, before, after }) => `The ${key} ${after} is taken to stand for ${before}.`),
    ]
      .map(inert)
      .join("\n"),
    ...changes.map((change) => changeText(change, style)),
    unmatchedText("GONE", gone, matched, style),
    unmatchedText("NEW", added, matched, style),
    ...problems.map((problem) => `${paint(style, "red", "ERROR")} ${inert(problem)}`),
    [
      `${count(comparedCount, "run")} compared: ${count(changes.length, "change")}, ${sizeOf(gone)} gone, ${sizeOf(added)} new`,
      paint(style, verdict === "NO CHANGE" ? "green" : "red", verdict),
    ].join("\n"),
  ]);
}

function sourceText({ path, header: { programs, node } }: Recording): string {
  return `${path} (${[...programs.map(participantText), `Node ${node}`].join(", ")})`;
}

function changeText({ where, cases, runCount, differences, verdicts }: Change, style: TextStyle): string {
  const [first, ...others] = cases;
  const moves = [...verdicts].map(([move, runs]) => `${move} (${count(runs, "run")})`);
  return [
    `${paint(style, "yellow", "CHANGED")} ${paint(style, "bold", inert(`${differences[0].path} in ${first}`))}`,
    ...indented(`Where: ${whereText(where)} (${count(runCount, "run")})`, INDENT),
    ...indented(`Verdict: ${moves.join(", ")}`, INDENT),
    "",
    ...sideBySide(differences, ["old", "new"], style),
    ...(others.length > 0
      ? ["", `${INDENT}Also in:`, ...others.flatMap((name) => indented(name, INDENT + INDENT))]
      : []),
  ].join("\n");
}

function unmatchedText(label: string, { cases, runs }: Unmatched, matched: Coordinates[], style: TextStyle): string {
  const inside = coordinateSet(runs);
  const where = whereText(describeRuns([...inside.values()], except(coordinateSet(matched), inside)));
  const lines = [...cases, ...(runs.length > 0 ? [`${count(runs.length, "run")} of other cases: ${where}`] : [])];
  if (lines.length === 0) return "";
  return [paint(style, "yellow", label), ...lines.flatMap((line) => indented(line, INDENT))].join("\n");
}
