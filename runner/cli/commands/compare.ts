// `rpc-parity compare`
import { compareRecordings } from "../../judge/compare/comparison.js";
import { openRecording } from "../../recording/storage/reader.js";
import { firstLine, styleFor } from "../../report/common/text.js";
import { comparisonText, hasChanged } from "../../report/terminal/comparison-text.js";
import { setVerdict } from "../output/ending.js";
import { print } from "../output/standard-output.js";

export function compare(oldPath: string, newPath: string): void {
  const [before, after] = [openRecording(oldPath), openRecording(newPath)];
  const comparison = compareRecordings(before, after);
  const problems = [
    ...[before, after].flatMap(({ incompleteness }) => incompleteness ?? []),
    ...(comparison.comparedCount === 0 ? ["no run was observed in both recordings"] : []),
    // A fault's later lines are the program's log, which is never the same twice.
    ...after.faults
      .map(firstLine)
      .filter((fault) => !before.faults.map(firstLine).includes(fault))
      .map((fault) => `only in the new recording: ${fault}`),
  ];
  print(comparisonText(comparison, [before, after], problems, styleFor(process.stdout)));
  setVerdict(hasChanged(comparison) || problems.length > 0 ? 1 : 0);
}
