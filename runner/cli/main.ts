import { constants } from "node:os";
import { setFlagsFromString } from "node:v8";
import { CommanderError } from "commander";
import { InputError } from "../input/input-error.js";
import { indented } from "../report/text.js";
import { commandLine } from "./commands.js";
import { isPeerForm, peerCommandLine, withPlainSwitches } from "./peer-flags.js";

// With memory to spare V8 lets the heap quadruple between collections. docs/performance.md has what this saves.
setFlagsFromString("--heap-growing-percent=30");

// Exiting runs the handlers that end every program; dying of the signal would not.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}
// A reader that has seen enough, such as `head`, is no reason to lose the exit code.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

const words = process.argv.slice(2);
const commands = commandLine(words);
const peerForm = isPeerForm(words, commands);
try {
  if (peerForm) await peerCommandLine(words).parseAsync(withPlainSwitches(words), { from: "user" });
  else await commands.parseAsync(words, { from: "user" });
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else if (error instanceof InputError) {
    process.stderr.write(`${indented(error.message, "").join("\n")}\n`);
    // connectconformance keeps 2 for flags that do not parse.
    process.exitCode = peerForm ? 1 : 2;
  } else {
    throw error;
  }
}
// A service's modules run in this process, and may keep a timer or a connection for ever.
if (process.exitCode !== undefined) {
  process.stdout.write("", () => process.stderr.write("", () => setTimeout(() => process.exit(), 200).unref()));
}
