// Workflow commands that make GitHub Actions show what failed on the run's page and in a pull request's diff.
import { isAbsolute, relative, resolve, sep } from "node:path";
import { failsTheRun } from "../judge/findings/finding.js";
import { diffLines, findingTitle, outdatedWaiverText, whereShownText } from "./common/finding-text.js";
import { repeatCommand } from "./common/repeat-command.js";
import type { Report } from "./common/report.js";
import { type ProblemText, problemsOf } from "./common/summary.js";
import { clipped, count, inert, inertLines } from "./common/text.js";

/** GitHub shows no more errors than this for one step. */
const MAX_ERRORS = 10;
const LONGEST_MESSAGE = 4000;
const LONGEST_TITLE = 200;

/** A line for each. `workspace` is the root of the repository, which paths have to start from. */
export function annotations({ judgement, header }: Report, workspace: string): string[] {
  const findings = judgement.findings.filter(failsTheRun).map((finding) => ({
    label: findingTitle(finding),
    text: [
      whereShownText(finding),
      finding.rule && `Rule: ${finding.rule}`,
      outdatedWaiverText(finding),
      `Repeat: ${repeatCommand(finding, header)}`,
      ...diffLines(finding),
    ]
      .filter(Boolean)
      .join("\n"),
    source: finding.outdatedWaiver ?? finding.example.source,
  }));
  const all = [...problemsOf(judgement), ...findings];
  const rest = { label: count(all.length - MAX_ERRORS + 1, "more failure"), text: "The job summary lists them." };
  const shown = all.length > MAX_ERRORS ? [...all.slice(0, MAX_ERRORS - 1), rest] : all;
  return shown.map((each) => errorCommand(each, workspace));
}

function errorCommand({ label, text, source }: ProblemText, workspace: string): string {
  const properties = Object.entries({ ...fileAndLine(workspace, source), title: clipped(label, LONGEST_TITLE) }).map(
    ([key, value]) => `${key}=${inert(value).replace(/[%:,]/g, encodeURIComponent)}`,
  );
  const message = inertLines(clipped(text, LONGEST_MESSAGE)).replace(/[%\n]/g, encodeURIComponent);
  return `::error ${properties.join(",")}::${message}`;
}

function fileAndLine(workspace: string, source = ""): Record<string, string> {
  const [, path, line] = /^(.+):(\d+)$/.exec(source) ?? [];
  if (!path || !line) return {};
  const file = relative(workspace, resolve(path));
  const steps = file.split(sep);
  const foreign = isAbsolute(file) || steps[0] === ".." || steps.includes("node_modules");
  return foreign ? {} : { file: steps.join("/"), line };
}
