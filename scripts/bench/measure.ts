// Times one command and everything that it starts. It reads /proc, so it needs Linux.
import { readdirSync, readFileSync } from "node:fs";
import { execa } from "execa";

export interface Measurement {
  wallS: number;
  /** Of the program under test. */
  programCpuS: number;
  /** Of all else: the runner and its built-in partners. */
  runnerCpuS: number;
  /** Of the runner's own process. */
  peakMb: number;
  stdout: string;
}

const SAMPLE_MS = 50;
/** The unit of the times in /proc. */
const TICKS_PER_SECOND = 100;

/** `program` is the command of the program under test, by which its processes are known. */
export async function measure(
  command: string[],
  program: string[] = [],
  env: NodeJS.ProcessEnv = {},
): Promise<Measurement> {
  const [file = "", ...words] = command;
  const reapedBefore = cpuOf("self").reaped;
  const began = performance.now();
  const subprocess = execa(file, words, { env, reject: false, stderr: "ignore", maxBuffer: 2 ** 29 });
  const pid = String(subprocess.pid);
  const programCpu = new Map<string, number>();
  let peakKb = 0;
  const sampler = setInterval(() => {
    peakKb = Math.max(peakKb, Number(/VmHWM:\s*(\d+)/.exec(read(`/proc/${pid}/status`))?.[1] ?? 0));
    for (const child of childrenOf(pid)) {
      // By its last word, since a shim may have replaced the executable.
      if (!read(`/proc/${child}/cmdline`).endsWith(`${program.at(-1)}\0`)) continue;
      programCpu.set(child, Math.max(programCpu.get(child) ?? 0, treeCpu(child)));
    }
  }, SAMPLE_MS);
  const { stdout } = await subprocess;
  const wallS = (performance.now() - began) / 1000;
  clearInterval(sampler);
  const programCpuS = [...programCpu.values()].reduce((sum, seconds) => sum + seconds, 0);
  const runnerCpuS = Math.max(0, cpuOf("self").reaped - reapedBefore - programCpuS);
  return { wallS, programCpuS, runnerCpuS, peakMb: peakKb / 1024, stdout };
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

export function tableRow(cells: (string | number)[]): string {
  return `| ${cells.join(" | ")} |`;
}

export function tableHead(titles: string[]): string {
  return `${tableRow(titles)}\n|${"---|".repeat(titles.length)}`;
}

function cpuOf(pid: string): { own: number; reaped: number } {
  const stat = read(`/proc/${pid}/stat`);
  const [user = 0, system = 0, childUser = 0, childSystem = 0] = stat
    .slice(stat.lastIndexOf(")") + 2)
    .split(" ")
    .slice(11, 15)
    .map(Number);
  return { own: (user + system) / TICKS_PER_SECOND, reaped: (childUser + childSystem) / TICKS_PER_SECOND };
}

function treeCpu(pid: string): number {
  const { own, reaped } = cpuOf(pid);
  return childrenOf(pid).reduce((sum, child) => sum + treeCpu(child), own + reaped);
}

function childrenOf(pid: string): string[] {
  const threads = orEmpty(() => readdirSync(`/proc/${pid}/task`), []);
  return threads.flatMap((thread) => read(`/proc/${pid}/task/${thread}/children`).split(" ").filter(Boolean));
}

function read(path: string): string {
  return orEmpty(() => readFileSync(path, "utf8"), "");
}

/** A process can end between two reads. */
function orEmpty<Value>(action: () => Value, empty: Value): Value {
  try {
    return action();
  } catch {
    return empty;
  }
}
