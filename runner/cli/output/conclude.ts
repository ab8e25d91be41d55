import type { Report } from "../../report/common/report.js";
import type { OutputFlags } from "../../report/formats.js";
import { setVerdict } from "./ending.js";
import { writeOutputs } from "./files.js";
import { print } from "./standard-output.js";

/** Prints the report, writes the files, and sets the exit code. */
export async function conclude(report: Report, text: string, flags: OutputFlags): Promise<void> {
  // First, so that the report's closing lines stay the last.
  if (process.env.GITHUB_ACTIONS === "true") (await import("./github.js")).tellGitHub(report);
  print(text);
  setVerdict(report.judgement.green ? 0 : 1);
  await writeOutputs(report, flags);
}
