import type { Role } from "../plan/implementations/implementation.js";
import { shellCommand } from "../report/common/repeat-command.js";
import { count, indented, inert, paint, type TextStyle } from "../report/common/text.js";
import { blocks, causeBlocks } from "../report/terminal/terminal.js";
import type { Diagnosis } from "./diagnosis.js";

const INDENT = "      ";

export function diagnosisText(
  diagnosis: Diagnosis,
  command: string[],
  { mode, conf }: { mode?: Role; conf?: string },
  style: TextStyle,
): string {
  const { role, check, report } = diagnosis;
  const { passed, fault, recognised } = check;
  const ok = (text: string): string => `${paint(style, "green", "ok")}    ${inert(`it ${text}`)}`;
  const failed = (what: string, advice: string): string[] => [
    `${paint(style, "red", "FAIL")}  ${indented(what, INDENT).join("\n").trimStart()}`,
    ...indented(`Try: ${advice}.`, INDENT),
  ];
  const heading =
    mode || recognised
      ? `Checking a ${role} program.`
      : "It answers neither as a server nor as a client (--mode says which it is). As a server:";
  const steps = [heading, ...passed.map(ok)];
  if (fault || !report) return blocks([[...steps, ...(fault ? failed(fault.message, fault.advice) : [])].join("\n")]);
  const { green, verdicts, findings } = report.judgement;
  const calls = `the first suite (${count(verdicts.length, "call")})`;
  const words = ["--mode", role, ...(conf ? ["--conf", conf] : []), "--", ...command];
  if (green) {
    const next = inert(shellCommand(["npx", "rpc-parity", ...words], process.platform));
    return blocks([[...steps, ok(`passes ${calls}`)].join("\n"), `The program keeps the contract. Next: ${next}`]);
  }
  const advice = "see below, and `rpc-parity show CASE`. Declare stream types that it lacks with --conf";
  const invocation = { before: words.slice(0, words.indexOf("--")), after: words.slice(words.indexOf("--")) };
  return blocks([
    [...steps, ...failed(`it does not pass ${calls}`, advice)].join("\n"),
    ...causeBlocks({ ...report, header: { ...report.header, invocation } }, findings, style),
  ]);
}
