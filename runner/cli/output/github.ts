// What a command adds when it runs in GitHub Actions.
import { appendFileSync, statSync } from "node:fs";
import { annotations } from "../../report/annotations.js";
import type { Report } from "../../report/common/report.js";
import { inert } from "../../report/common/text.js";
import { markdownReport, SUMMARY_BYTES } from "../../report/markdown/markdown.js";

export function tellGitHub(report: Report): void {
  const { GITHUB_WORKSPACE: workspace = ".", GITHUB_STEP_SUMMARY: summary } = process.env;
  // GitHub reads commands from both streams, and users' scripts read only stdout.
  for (const line of annotations(report, workspace)) process.stderr.write(`${line}\n`);
  if (!summary) return;
  try {
    // The limit is on the step, which may have run other commands.
    const used = statSync(summary, { throwIfNoEntry: false })?.size ?? 0;
    const text = [...markdownReport(report, SUMMARY_BYTES - used - 1)].join("");
    if (text !== "") appendFileSync(summary, used > 0 ? `\n${text}` : text);
  } catch (error) {
    // As in a container that has the variable but not the file. Nobody asked for the summary, so the verdict stands.
    process.stderr.write(`warning: the job summary was not written: ${inert((error as Error).message)}\n`);
  }
}
