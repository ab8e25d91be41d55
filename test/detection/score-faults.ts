// Scores a runner on the planted faults.
import { compilePattern } from "../../runner/input/pattern.js";
import { Baseline } from "./baseline.js";
import { bundle } from "./bundle.js";
import type { Fault } from "./faults/fault.js";
import { type Pointer, type Result, type Runner, runTrial, type Trial } from "./trial.js";

export interface FaultScore {
  fault: Fault;
  /** The second and the third are for our own runner: only a `should` points at the fault, or nothing does. */
  outcome: "caught" | "warned" | "caught elsewhere" | "caught by timeout" | "missed";
  pointers: Pointer[];
}

const BASELINE_REPEATS = 2;

function plant({ side, patches }: Pick<Fault, "side" | "patches">): Promise<string> {
  return bundle(side, "reference", patches);
}

export class FaultScorer {
  private readonly baselines = new Map<string, Promise<Baseline>>();

  constructor(private readonly runner: Runner) {}

  async score(fault: Fault): Promise<FaultScore> {
    const result = await (await this.baselineFor(fault)).catches(await plant(fault));
    return this.runner.command && result?.ending === "red"
      ? { fault, outcome: "caught", pointers: [] }
      : scoreOf(fault, result);
  }

  private baselineFor({ side, features = "plain", extensions }: Fault): Promise<Baseline> {
    const setting = { side, features, extensions: this.runner.command ? undefined : extensions };
    const key = JSON.stringify(setting);
    return this.baselines.getOrInsertComputed(key, () => this.cleanBaseline(setting));
  }

  private async cleanBaseline(setting: Omit<Trial, "program">): Promise<Baseline> {
    const program = await plant({ side: setting.side, patches: [] });
    const baseline = await Baseline.of(this.runner, { ...setting, program }, BASELINE_REPEATS);
    if (baseline.green) return baseline;
    throw new Error([`the runner fails the unchanged ${setting.side}:`, ...baseline.failing.slice(0, 10)].join("\n"));
  }
}

/** Our own runner on just the cases that the fault names, and without `--strict`. */
export async function scoreNamedCases(fault: Fault): Promise<FaultScore> {
  const { side, features = "plain", extensions, finding } = fault;
  const program = await plant(fault);
  // In the name of a run, the transport and the axes follow the suite.
  const flags = finding.case ? ["--run", finding.case.replace("/", "/**/")] : [];
  return scoreOf(fault, await runTrial({}, { side, features, extensions, flags, program, lenient: true }));
}

function scoreOf(fault: Fault, result: Result | undefined): FaultScore {
  const pointers = result?.pointers ?? [];
  const levels = pointers.filter((pointer) => pointsAt(pointer, fault)).map(({ level }) => level);
  if (result?.ending === "timeout") return { fault, outcome: "caught by timeout", pointers };
  if (result?.ending === "red" && levels.includes("must")) return { fault, outcome: "caught", pointers };
  if (levels.includes("should")) return { fault, outcome: "warned", pointers };
  return { fault, outcome: pointers.length > 0 ? "caught elsewhere" : "missed", pointers };
}

function pointsAt({ cases, paths }: Pointer, { finding }: Fault): boolean {
  const inCase = finding.case === undefined ? cases.length === 0 : cases.some(compilePattern(finding.case));
  return inCase && paths.some((path) => path.includes(finding.path));
}
