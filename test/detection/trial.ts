// One bounded run of a runner on one program.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { parse, stringify } from "yaml";
import { COMPRESSION_NAMES } from "../../runner/contract/transports.js";
import { packageRoot } from "../../runner/input/package-root.js";
import type { Role } from "../../runner/plan/implementations/implementation.js";
import { HAS_SIGNALS, signalTree } from "../../runner/process/kill.js";

export interface Runner {
  /** A command that takes connectconformance's flags. Left out, it is this checkout's, with `--strict`. */
  command?: readonly string[];
  /** A folder that keeps results by program, command and flags. */
  cache?: string;
}

/** A file in features/. */
export type Features = "plain" | "wide" | "tls" | "mutants";

export interface Trial {
  side: Role;
  /** The text of the bundle. */
  program: string;
  features: Features;
  flags?: readonly string[];
  /** Our own runner is given the program by a manifest that declares these, and through `run`. */
  extensions?: readonly string[];
  /** The built-in implementation whose waivers that manifest borrows. */
  waiversFrom?: string;
  /** Our own runner goes without `--strict`. */
  lenient?: boolean;
  limitMs?: number;
  /** Tells repeats apart in the cache. */
  repeat?: number;
}

/** Where a finding points. A fault of the program as a whole has no cases, and its message for a path. */
export interface Pointer {
  cases: string[];
  paths: string[];
  level: "must" | "should";
}

export interface Result {
  ending: "green" | "red" | "timeout";
  failed: string[];
  /** From our own runner only. */
  pointers: Pointer[];
}

interface JsonReport {
  tests: { name: string; outcome: string }[];
  findings: { cases: string[]; differences: { path: string }[]; level: Pointer["level"]; waived: boolean }[];
  problems: { message: string }[];
}

const OWN_COMMAND = [process.execPath, join(packageRoot, "dist", "rpc-parity.js")];
/** A bundle has to find the packages that are left out of it. */
const SCRATCH = join(packageRoot, "node_modules", ".cache");
const LIMIT_MS = 45_000;
const REPORT = "report.json";
const PROGRAM = "program.mjs";

export async function runTrial({ command, cache }: Runner, trial: Trial): Promise<Result> {
  if (!cache) return runPatiently(command, trial);
  const key = JSON.stringify([command, trial, readFileSync(featureFile(trial), "utf8")]);
  const path = join(cache, `${createHash("sha256").update(key).digest("hex")}.json`);
  if (existsSync(path)) return JSON.parse(readFileSync(path, "utf8"));
  const result = await runPatiently(command, trial);
  mkdirSync(cache, { recursive: true });
  writeFileSync(path, JSON.stringify(result));
  return result;
}

function featureFile({ features }: Trial): string {
  return join(packageRoot, "test", "detection", "features", `${features}.yaml`);
}

/** A busy machine can make any run late, so a timeout has to happen twice. */
async function runPatiently(command: Runner["command"], trial: Trial): Promise<Result> {
  const result = await runInScratch(command, trial);
  return result.ending === "timeout" ? runInScratch(command, trial) : result;
}

async function runInScratch(command: Runner["command"], trial: Trial): Promise<Result> {
  mkdirSync(SCRATCH, { recursive: true });
  using scratch = mkdtempDisposableSync(join(SCRATCH, "detection-"));
  const folder = scratch.path;
  writeFileSync(join(folder, PROGRAM), trial.program);
  const words = command ? [...command, ...peerForm(trial, folder)] : ownWords(trial, folder);
  const { ending, output } = await runBounded(words, trial.limitMs ?? LIMIT_MS);
  if (ending === "timeout") return { ending, failed: [], pointers: [] };
  if (command) return { ending, failed: output.match(/(?<=^FAILED: ).*(?=:$)/gm) ?? [], pointers: [] };
  if (!existsSync(join(folder, REPORT))) throw new Error(`rpc-parity wrote no report:\n${output}`);
  return { ending, ...readReport(join(folder, REPORT)) };
}

function programCommand(folder: string): string[] {
  // A mutant may allocate without end.
  return [process.execPath, "--max-old-space-size=512", join(folder, PROGRAM)];
}

function peerForm(trial: Trial, folder: string): string[] {
  return ["--mode", trial.side, "--conf", featureFile(trial), ...(trial.flags ?? []), "--", ...programCommand(folder)];
}

function ownWords(trial: Trial, folder: string): string[] {
  const { side, extensions, waiversFrom, flags = [] } = trial;
  const common = [...(trial.lenient ? [] : ["--strict"]), "--report-json", join(folder, REPORT)];
  if (!extensions) return [...OWN_COMMAND, ...common, ...peerForm(trial, folder)];
  const features = parse(readFileSync(featureFile(trial), "utf8"));
  const concurrent = side === "client" || undefined;
  const manifest = { name: "planted", version: "0.0.0", command: programCommand(folder), extensions, concurrent };
  writeFileSync(join(folder, "manifest.yaml"), stringify({ ...manifest, waiversFrom, ...features }));
  const config = join(folder, "rpc-parity.yaml");
  writeFileSync(
    config,
    stringify({ clients: [], servers: [], [`${side}s`]: [folder], compressions: COMPRESSION_NAMES }),
  );
  return [...OWN_COMMAND, "run", "--config", config, ...common, ...flags];
}

async function runBounded(words: string[], limitMs: number): Promise<{ ending: Result["ending"]; output: string }> {
  const [file = "", ...args] = words;
  const child = execa(file, args, { detached: HAS_SIGNALS, reject: false, all: true, stdin: "ignore" });
  const { pid } = child;
  if (pid === undefined) throw new Error(`cannot start ${file}`);
  // The whole group, since a runner may leave its programs behind.
  const kill = (): void => signalTree(pid, "SIGKILL");
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    kill();
  }, limitMs);
  process.once("exit", kill);
  child.nodeChildProcess.once("exit", kill);
  const { exitCode, all } = await child;
  clearTimeout(timer);
  process.off("exit", kill);
  return { ending: timedOut ? "timeout" : exitCode === 0 ? "green" : "red", output: all };
}

function readReport(path: string): Omit<Result, "ending"> {
  const { tests, findings, problems }: JsonReport = JSON.parse(readFileSync(path, "utf8"));
  return {
    failed: tests.filter(({ outcome }) => outcome === "failed").map(({ name }) => name),
    pointers: [
      ...findings
        .filter(({ waived }) => !waived)
        .map(({ cases, differences, level }) => ({ cases, paths: differences.map(({ path }) => path), level })),
      ...problems.map(({ message }) => ({ cases: [], paths: [message], level: "must" as const })),
    ],
  };
}
