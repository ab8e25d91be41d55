// The failures that were put down to lateness. Every report lists them, so that none vanishes.
import type { Difference, Verdict } from "../../judge/findings/finding.js";
import type { Json } from "../../recording/json.js";

export const EXCUSED_TITLE = "Excused as late, and not seen again under less load";

/** A line for each run. */
export function excusedLines(verdicts: Verdict[]): string[] {
  return verdicts.flatMap(({ name, excused }) => (excused ? [`${name}: ${excusedText(excused)}`] : []));
}

export function excusedText(excused: Difference[]): string {
  const shown = (value: Json): string => (value === null ? "absent" : JSON.stringify(value));
  return excused.map(({ path, value }) => `${path} was ${shown(value)}`).join(", ");
}
