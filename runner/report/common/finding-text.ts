// One finding as text: what differs, where, and what to do next.
import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import type { Difference, Finding } from "../../judge/findings/finding.js";
import { clipped, count, indented, inert, PLAIN, paint, type TextStyle, valueText, whereText } from "./text.js";
import { waiverText } from "./waiver-text.js";

interface FindingTextOptions {
  style?: TextStyle;
  /** A command that shows the finding again. */
  repeat?: string;
  /** Where waivers go. Left out, no waiver is offered. */
  waiverFile?: string;
}

const INDENT = "   ";
const MAX_CASES_NAMED = 3;
const MAX_DIFFERENCES_SHOWN = 8;
const LONGEST_NOTE = 1000;
const MAX_WAIVERS_SHOWN = 5;

export function findingTitle({ kind, unstable, cases, differences: [{ path }] }: Finding): string {
  const more = cases.length > 1 ? ` and ${count(cases.length - 1, "more case")}` : "";
  return `${unstable ? "unstable" : kind}: ${path} in ${cases[0]}${more}`;
}

/** The headings of the two columns: who has the value, and who has the reference. */
export function sideLabels({ kind, unstable, where, elsewhere }: Finding): [string, string] {
  if (unstable) return ["one attempt", "another attempt of the same run"];
  if (kind === "parity") return [whereText(where), whereText(elsewhere) || "other runs"];
  return [whereText(where), elsewhere.length > 0 ? `expected (met by ${whereText(elsewhere)})` : "expected"];
}

/** Says where the finding shows, and whether that makes an odd one out. */
export function whereShownText({ kind, unstable, tie, where, elsewhere, runCount }: Finding): string {
  const runs = count(runCount, "run");
  if (unstable) return `It changes between attempts on one transport, so no transport is to blame (${runs})`;
  if (tie) return `No odd one out: the two sides are as many (${runs} on the left)`;
  return `${kind === "parity" || elsewhere.length > 0 ? "Odd one out" : "Where"}: ${whereText(where)} (${runs})`;
}

export function outdatedWaiverText({ outdatedWaiver }: Finding): string | undefined {
  return outdatedWaiver && `${outdatedWaiver} covers this path, but the values have changed`;
}

/** The differences as the lines of a diff, for places that have no room for two columns. */
export function diffLines(finding: Finding): string[] {
  const [ours, theirs] = sideLabels(finding).map(inert);
  const more = finding.differences.length - MAX_DIFFERENCES_SHOWN;
  return [
    `--- ${ours}`,
    `+++ ${theirs}`,
    ...finding.differences
      .slice(0, MAX_DIFFERENCES_SHOWN)
      .flatMap(({ path, note, value, reference }) => [
        `  ${inert(note ? `${path} (${clipped(note, LONGEST_NOTE)})` : path)}`,
        `- ${valueText(value)}`,
        `+ ${valueText(reference)}`,
      ]),
    ...(more > 0 ? [`  and ${count(more, "more path")}`] : []),
  ];
}

export function findingText(finding: Finding, { style = PLAIN, repeat, waiverFile }: FindingTextOptions = {}): string {
  const { cases, example, rule } = finding;
  const otherCases =
    cases.slice(1, 1 + MAX_CASES_NAMED).join(", ") + (cases.length > 1 + MAX_CASES_NAMED ? ", ..." : "");
  const fact = (label: string, text: string | undefined): string[] =>
    text ? [`${INDENT}${inert(`${label}: ${text}`)}`] : [];
  const label = finding.level === "must" ? paint(style, "red", "FAIL") : paint(style, "yellow", "WARN");
  return [
    `${label} ${paint(style, "bold", inert(findingTitle(finding)))}`,
    ...indented(whereShownText(finding), INDENT),
    ...fact("Call", example.call),
    ...fact("Rule", rule),
    "",
    ...sideBySide(finding.differences, sideLabels(finding), style),
    "",
    ...fact("Exchange of", style.trace ? example.tracedRun : undefined),
    ...((style.trace && example.trace) || []).flatMap((line) => indented(line, INDENT)),
    ...fact("Also in", otherCases),
    ...fact("Waiver", outdatedWaiverText(finding)),
    ...fact("Repeat", repeat),
    ...(waiverFile && finding.level === "must" ? waiverOffer(finding, waiverFile, style) : []),
  ]
    .join("\n")
    .trimEnd();
}

function waiverOffer({ suggestedWaivers, unstable }: Finding, file: string, style: TextStyle): string[] {
  const left = suggestedWaivers.length - MAX_WAIVERS_SHOWN;
  return [
    ...indented(`${unstable ? "Mask the field or, to accept these values," : "To accept it,"} add to ${file}:`, INDENT),
    ...suggestedWaivers.slice(0, MAX_WAIVERS_SHOWN).map((entry) => paint(style, "dim", waiverText(entry))),
    ...(left > 0 ? [`# and ${left} more, which --report-json lists`] : []),
  ];
}

export function sideBySide(differences: Difference[], headings: [string, string], style: TextStyle): string[] {
  const shown = differences.slice(0, MAX_DIFFERENCES_SHOWN);
  const labels = headings.map(inert) as [string, string];
  const cells = shown.map(({ value, reference }): [string, string] => [valueText(value), valueText(reference)]);
  const room = Math.floor((style.columns - INDENT.length - 5) / 2);
  const width = Math.min(room, Math.max(...[labels, ...cells].map(([left]) => stringWidth(left))));
  const row = ([left, right]: [string, string], colors: boolean): string[] => {
    const [lefts, rights] = [wrap(left, width), wrap(right, 2 * room - width)];
    return Array.from({ length: Math.max(lefts.length, rights.length) }, (_, index) => {
      const [ours, theirs] = [lefts[index] ?? "", rights[index] ?? ""];
      const gap = " ".repeat(Math.max(0, width - stringWidth(ours)));
      return `${INDENT}| ${paint(style, colors ? "red" : "bold", ours)}${gap} | ${paint(style, colors ? "green" : "bold", theirs)}`;
    });
  };
  const more = differences.length - shown.length;
  return [
    ...row(labels, false),
    ...shown.flatMap(({ path, note }, index) => [
      `${INDENT}${inert(path)}${note ? paint(style, "dim", ` (${inert(note)})`) : ""}`,
      ...row(cells[index] ?? ["", ""], true),
    ]),
    ...(more > 0 ? [`${INDENT}and ${count(more, "more path")}`] : []),
  ];
}

function wrap(text: string, width: number): string[] {
  return wrapAnsi(text, width, { hard: true, trim: false }).split("\n");
}
