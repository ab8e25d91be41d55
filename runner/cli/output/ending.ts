// The one way out of the command. A service's modules run in this process, so neither `process.exit` nor
// `process.exitCode` nor an event loop that has run dry says that there is a verdict.
import { syncBuiltinESMExports } from "node:module";
import { constants } from "node:os";
import { inspect } from "node:util";
import { CommanderError } from "commander";
import { InputError } from "../../input/input-error.js";
import { earlyExitText } from "../../process/early-exit.js";
import { indented } from "../../report/common/text.js";
import { flushed, watchStandardStreams } from "./standard-output.js";

const NO_VERDICT = 2;
/** What a service's modules get to finish their own work, since they may keep a timer or a connection for ever. */
const LINGER_MS = 200;

const nodeExit = process.exit;
let verdict: number | undefined;
/** Set once nothing is left to do. */
let finalCode: number | undefined;
let exiting = false;
let isProgram = false;

/** The exit code, if the command now gets to its end. */
export function setVerdict(code: 0 | 1): void {
  verdict = code;
}

/** For a command that is a program of the stdio contract, which ends as such programs do. */
export function endAsProgram(): void {
  isProgram = true;
  replaceExit(nodeExit);
}

/** Runs the command and ends the process. `refusalCode` is the exit code of an `InputError`. */
export async function runToEnd(command: () => Promise<unknown>, refusalCode: number): Promise<void> {
  guardExits(refusalCode);
  let code: number;
  try {
    await command().catch(passHelp);
    if (isProgram) return;
    await flushed();
    if (verdict === undefined) throw new Error("the command ended without a verdict");
    code = verdict;
  } catch (error) {
    code = explain(error, refusalCode);
    await flushed().catch(() => {});
  }
  finalCode = code;
  setTimeout(() => exitWith(code), LINGER_MS).unref();
}

function guardExits(refusalCode: number): void {
  watchStandardStreams();
  // Exiting runs the handlers that end every program; dying of the signal would not.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => exitWith(128 + constants.signals[signal]));
  }
  replaceExit(function exit(code) {
    if (finalCode === undefined && !exiting) say(earlyExitText(code ?? process.exitCode));
    exitWith(finalCode ?? NO_VERDICT);
  } as typeof process.exit);
  process.on("beforeExit", () => {
    if (finalCode !== undefined) return exitWith(finalCode);
    // Other listeners go first, since they may know what is being waited for.
    if (!isProgram) setImmediate(giveUpWaiting);
  });
  process.on("uncaughtException", (error) => {
    // While a service runs, another listener makes such an error a fault of the run.
    if (process.listenerCount("uncaughtException") === 1) exitWith(explain(error, refusalCode));
  });
}

function giveUpWaiting(): void {
  if (finalCode === undefined) say("there is no verdict: the command waited for a promise that nothing can settle");
  exitWith(finalCode ?? NO_VERDICT);
}

function replaceExit(exit: typeof process.exit): void {
  process.exit = exit;
  syncBuiltinESMExports();
}

function exitWith(code: number): void {
  if (exiting) return;
  exiting = true;
  // The last listener has the last word.
  process.on("exit", () => {
    process.exitCode = code;
  });
  nodeExit(code);
}

function passHelp(error: unknown): void {
  if (!(error instanceof CommanderError && error.exitCode === 0)) throw error;
  setVerdict(0);
}

/** Says what went wrong, and gives the exit code for it. */
function explain(error: unknown, refusalCode: number): number {
  if (error instanceof CommanderError) return NO_VERDICT;
  if (error instanceof InputError) {
    say(error.message);
    return refusalCode;
  }
  const isSystemError = error instanceof Error && "syscall" in error;
  say(
    isSystemError
      ? `rpc-parity cannot go on: ${error.message}`
      : `rpc-parity stopped on an unexpected error:\n${inspect(error)}`,
  );
  return NO_VERDICT;
}

function say(text: string): void {
  process.stderr.write(`${indented(text, "").join("\n")}\n`);
}
