// What the commands that make calls do alike with their flags.
import type { DriveOptions } from "../drive/options.js";
import { InputError } from "../input/input-error.js";
import { readPatterns } from "../input/pattern-file.js";
import { RunFilter } from "../plan/filter.js";
import type { Implementation } from "../plan/implementation.js";
import type { Invocation, ProgramRecord } from "../recording/header.js";
import type { Report } from "../report/report.js";
import type { DriveFlags, OutputFlags } from "./flags.js";
import { writeOutputs } from "./outputs.js";

/** Flags that a repeat of one case leaves out. Each takes a value. */
const NOT_REPEATED = /^--(?:run|record|shard|report-json|junit|html|markdown|update-known-failing)(=|$)/;

export function filterOf({ run, skip }: Pick<DriveFlags, "run" | "skip">): RunFilter {
  return new RunFilter(readPatterns(run), readPatterns(skip));
}

export function driveOptionsOf({ trace, maxServers, parallel, clientProcesses, timeLimits }: DriveFlags): DriveOptions {
  const limits = { "--max-servers": maxServers, "--parallel": parallel, "--client-processes": clientProcesses };
  for (const [flag, value] of Object.entries(limits))
    if (value === 0) throw new InputError(`${flag} has to be at least 1`);
  // Whoever allows one server at a time, or one debugger, has a program that cannot run beside itself.
  const single = maxServers === 1 || !timeLimits;
  return {
    trace,
    maxServers: timeLimits ? maxServers : 1,
    parallel,
    clientProcesses: single ? 1 : clientProcesses,
    patient: !timeLimits,
  };
}

export function invocationOf(words: string[]): Invocation {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const flags = words.slice(0, end);
  const before = flags.filter(
    (word, index) => !NOT_REPEATED.test(word) && NOT_REPEATED.exec(flags[index - 1] ?? "")?.[1] !== "",
  );
  return { before, after: words.slice(end) };
}

export function programRecords(programs: Implementation[]): ProgramRecord[] {
  return programs.map(({ role, name, version }) => ({ role, name, version }));
}

/** Prints the report, writes the files, and sets the exit code. */
export async function conclude(report: Report, text: string, flags: OutputFlags): Promise<void> {
  process.stdout.write(text);
  process.exitCode = report.judgement.green ? 0 : 1;
  await writeOutputs(report, flags);
}
