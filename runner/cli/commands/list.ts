// `rpc-parity list`
import { InputError } from "../../input/input-error.js";
import { count, inert } from "../../report/common/text.js";
import { setVerdict } from "../output/ending.js";
import { print } from "../output/standard-output.js";
import { type PlanningFlags, selectedCases } from "./planned-cases.js";

export async function list(flags: PlanningFlags & { cases?: boolean }): Promise<void> {
  const cases = await selectedCases(flags);
  if (cases.length === 0) throw new InputError("these flags select no run");
  const runs = cases.flatMap((planned) => planned.runs);
  const lines = flags.cases
    ? cases.map(({ case: record }) => inert(record.pattern ?? record.name))
    : runs.map(({ name, skipped }) => (skipped ? `${inert(name)}\tskipped: ${inert(skipped)}` : inert(name)));
  print(`${lines.join("\n")}\n`);
  const skipped = runs.filter((run) => run.skipped).length;
  process.stderr.write(`${count(cases.length, "case")}, ${count(runs.length, "run")} (${skipped} skipped)\n`);
  setVerdict(0);
}
