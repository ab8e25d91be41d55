import { setFlagsFromString } from "node:v8";
import { isPeerForm, withPlainSwitches } from "../peer/flags.js";
import { commandLine, peerCommandLine } from "./command-line.js";
import { runToEnd } from "./output/ending.js";

// With memory to spare V8 lets the heap quadruple between collections. docs/performance.md has what this saves.
setFlagsFromString("--heap-growing-percent=30");

const words = process.argv.slice(2);
const commands = commandLine(words);
if (isPeerForm(words, commands)) {
  // connectconformance keeps 2 for flags that do not parse.
  await runToEnd(() => peerCommandLine(words).parseAsync(withPlainSwitches(words), { from: "user" }), 1);
} else {
  await runToEnd(() => commands.parseAsync(words, { from: "user" }), 2);
}
