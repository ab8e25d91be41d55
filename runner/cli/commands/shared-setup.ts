// What the commands that make calls do alike with their flags.
import { InputError } from "../../input/input-error.js";
import { type Implementation, isReference } from "../../plan/implementations/implementation.js";
import type { Invocation, ProgramRecord } from "../../recording/header.js";
import { Secrets } from "../../recording/secrets/secrets.js";
import type { Report } from "../../report/common/report.js";
import { FORMATS, type OutputFlags } from "../../report/formats.js";
import type { PlayOptions } from "../../session/play-options.js";
import type { PlayFlags } from "../flags/shared.js";
import { echoStderr } from "../output/echo-stderr.js";
import { setVerdict } from "../output/ending.js";
import { writeOutputs } from "../output/files.js";
import { print } from "../output/standard-output.js";

/** Flags that a repeat of one case leaves out. Each takes a value. */
const NOT_REPEATED = new Set([
  ..."--seed --cases --duration --output --service --method --run --record --shard --update-known-failing".split(" "),
  ...Object.values(FORMATS).map(({ flag }) => flag),
]);

export function playOptionsOf(flags: Omit<PlayFlags, "run" | "skip" | "testFile">): PlayOptions {
  const { maxServers, parallel, clientProcesses, timeLimits } = flags;
  const limits = { "--max-servers": maxServers, "--parallel": parallel, "--client-processes": clientProcesses };
  for (const [flag, value] of Object.entries(limits))
    if (value === 0) throw new InputError(`${flag} has to be at least 1`);
  // Whoever allows one server at a time, or one debugger, has a program that cannot run beside itself.
  const single = maxServers === 1 || !timeLimits;
  return {
    // A repeat might not fail as the first attempt did, so every call is traced.
    trace: flags.trace || flags.html !== undefined,
    maxServers: timeLimits ? maxServers : 1,
    parallel: timeLimits ? parallel : (parallel ?? 1),
    clientProcesses: single ? 1 : clientProcesses,
    noTimeLimits: !timeLimits,
    // That is where a debugger says how to attach.
    echoStderr: timeLimits ? undefined : echoStderr,
  };
}

export function invocationOf(words: string[]): Invocation {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const flags = words.slice(0, end);
  const before = flags.filter(
    (word, index) => !NOT_REPEATED.has(word.replace(/=.*/s, "")) && !NOT_REPEATED.has(flags[index - 1] ?? ""),
  );
  return { before, after: words.slice(end) };
}

export function programRecords(programs: Implementation[], isPartner = isReference): ProgramRecord[] {
  return programs.map((program) => {
    const { role, name, version } = program;
    return { role, name, version, partner: isPartner(program) || undefined };
  });
}

/** A user's module that fails as it loads may quote a secret, before any service has learnt it. */
export async function withSecrets(command: (secrets: Secrets) => Promise<void>): Promise<void> {
  const secrets = new Secrets();
  try {
    await command(secrets);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    secrets.learnEnvironment(process.env);
    throw new InputError(secrets.hideInText(error.message));
  }
}

/** Prints the report, writes the files, and sets the exit code. */
export async function conclude(report: Report, text: string, flags: OutputFlags): Promise<void> {
  // First, so that the report's closing lines stay the last.
  if (process.env.GITHUB_ACTIONS === "true") (await import("../output/github.js")).tellGitHub(report);
  print(text);
  setVerdict(report.judgement.green ? 0 : 1);
  await writeOutputs(report, flags);
}
