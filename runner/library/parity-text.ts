import { failsTheRun } from "../judge/findings/finding.js";
import { findingText } from "../report/common/finding-text.js";
import { indented } from "../report/common/text.js";
import type { ParityResult } from "./parity-result.js";

const MASK_HINT = '# To mask a field, pass: normalisers: [{ mask: "fieldName", reason: "..." }]';

/** Why a result is not green. */
export function failureText(result: ParityResult, waiverFile = "a file named by the `waivers` option"): string {
  const findings = result.findings.filter(failsTheRun).map((finding) => findingText(finding, { waiverFile }));
  const problems = result.problems.map(({ message }) => {
    const transports = result.verdicts.filter(({ reason }) => reason === message).map(({ name }) => name);
    return [transports.length > 0 ? `ERROR on ${transports.join(", ")}` : "ERROR", ...indented(message, "   ")].join(
      "\n",
    );
  });
  const stale = result.staleWaivers.map(
    ({ source, flaw = "accepts a difference that no longer shows. Remove it." }) =>
      `STALE The waiver at ${source} ${flaw}`,
  );
  const hint = result.findings.some((finding) => finding.unstable && failsTheRun(finding)) ? [MASK_HINT] : [];
  return [...problems, ...findings, ...stale, ...hint].join("\n\n");
}
