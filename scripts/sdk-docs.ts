// Rewrites the parts of the docs that are made from results: the scorecard and the known faults.
// It runs every implementation, or takes the recording of such a run as its argument.
import { mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execaNode } from "execa";

const MARKER = "<!-- The rest of this page is written by `npm run docs:sdks`. -->";

/** Fails unless the run passed, so that the docs never show a run with unexplained findings. */
async function markdownReport(recording: string | undefined): Promise<string> {
  using scratch = mkdtempDisposableSync(join(tmpdir(), "rpc-parity-docs-"));
  const folder = scratch.path;
  const file = join(folder, "report.md");
  const command = recording ? ["report", recording] : ["run", "--all", "--require-all"];
  await execaNode("dist/rpc-parity.js", [...command, "--markdown", file], { stdio: "inherit" });
  return readFileSync(file, "utf8");
}

function replaceEnd(page: string, text: string): void {
  const [written, generated] = readFileSync(page, "utf8").split(MARKER);
  if (generated === undefined) throw new Error(`${page} lacks the line ${MARKER}`);
  writeFileSync(page, `${written}${MARKER}\n\n${text.trim()}\n`);
}

const sections = (await markdownReport(process.argv[2])).split(/^(?=## )/m);
const faults = sections.findIndex((section) => section.startsWith("## Known faults"));
if (faults < 0) throw new Error("the report has no known faults");
replaceEnd("docs/implementations.md", sections.slice(0, faults).join("").replace(/^# .*/, "## Totals"));
replaceEnd("docs/sdk-faults.md", sections[faults] ?? "");
