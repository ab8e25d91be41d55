// `rpc-parity show`
import { InputError, quote } from "../../input/input-error.js";
import { compilePattern } from "../../input/pattern.js";
import { didYouMean } from "../../input/suggest.js";
import { styleFor } from "../../report/common/text.js";
import { caseText } from "../../report/terminal/case-text.js";
import { setVerdict } from "../output/ending.js";
import { print } from "../output/standard-output.js";
import { type PlanningFlags, type SelectedCase, selectedCases } from "./planned-cases.js";

const MAX_CANDIDATES = 20;

export async function show(name: string, flags: PlanningFlags): Promise<void> {
  const selected = oneCase(name, await selectedCases(flags));
  print(caseText(selected, styleFor(process.stdout)));
  setVerdict(0);
}

/** By its name, else by a pattern over its name and its runs' names, else by a part of its name. */
function oneCase(text: string, cases: SelectedCase[]): SelectedCase {
  const matches = compilePattern(text);
  const tests: ((selected: SelectedCase) => boolean)[] = [
    ({ case: { name, pattern } }) => name === text || pattern === text,
    ({ case: { name }, runs }) => matches(name) || runs.some((run) => matches(run.name)),
    ({ case: { name } }) => name.toLowerCase().includes(text.toLowerCase()),
  ];
  const found = tests.map((test) => cases.filter(test)).find((some) => some.length > 0) ?? [];
  if (found[0] && found.length === 1) return found[0];
  const names = (found.length > 0 ? found : cases).map((selected) => selected.case.name);
  if (found.length === 0) {
    throw new InputError(`there is no case ${quote(text)}.${didYouMean(text, names) || " `list --cases` names them."}`);
  }
  const more = names.length > MAX_CANDIDATES ? ["..."] : [];
  throw new InputError(
    [`${quote(text)} fits ${names.length} cases; name one:`, ...names.slice(0, MAX_CANDIDATES), ...more].join("\n  "),
  );
}
