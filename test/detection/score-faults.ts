// Scores a runner on the planted faults.
import { compilePattern } from "../../runner/input/pattern.js";
import { Baseline } from "./baseline.js";
import { bundle } from "./bundle.js";
import type { Fault } from "./faults/fault.js";
import type { Pointer, Runner, Trial } from "./trial.js";

export interface FaultScore {
  fault: Fault;
  /** The second and the third are for our own runner: only a `should` points at the fault, or nothing does. */
  outcome: "caught" | "caught by --strict" | "caught elsewhere" | "caught by timeout" | "missed";
  pointers: Pointer[];
}

const BASELINE_REPEATS = 2;

export function plant({ side, patches }: Pick<Fault, "side" | "patches">): Promise<string> {
  return bundle(side, "reference", patches);
}

export class FaultScorer {
  private readonly baselines = new Map<string, Promise<Baseline>>();

  constructor(private readonly runner: Runner) {}

  async score(fault: Fault): Promise<FaultScore> {
    const result = await (await this.baselineFor(fault)).catches(await plant(fault));
    if (!result) return { fault, outcome: "missed", pointers: [] };
    const { ending, pointers } = result;
    if (ending === "timeout") return { fault, outcome: "caught by timeout", pointers };
    if (this.runner.command) return { fault, outcome: "caught", pointers };
    const levels = pointers.filter((pointer) => pointsAt(pointer, fault)).map(({ level }) => level);
    const outcome = levels.includes("must") ? "caught" : levels[0] ? "caught by --strict" : "caught elsewhere";
    return { fault, outcome, pointers };
  }

  private baselineFor({ side, features = "plain", extensions }: Fault): Promise<Baseline> {
    const setting = { side, features, extensions: this.runner.command ? undefined : extensions };
    const key = JSON.stringify(setting);
    const baseline = this.baselines.get(key) ?? this.cleanBaseline(setting);
    this.baselines.set(key, baseline);
    return baseline;
  }

  private async cleanBaseline(setting: Omit<Trial, "program">): Promise<Baseline> {
    const program = await plant({ side: setting.side, patches: [] });
    const baseline = await Baseline.of(this.runner, { ...setting, program }, BASELINE_REPEATS);
    if (baseline.green) return baseline;
    throw new Error([`the runner fails the unchanged ${setting.side}:`, ...baseline.failing.slice(0, 10)].join("\n"));
  }
}

export function pointsAt({ cases, paths }: Pointer, { finding }: Fault): boolean {
  const inCase = finding.case === undefined ? cases.length === 0 : cases.some(compilePattern(finding.case));
  return inCase && paths.some((path) => path.includes(finding.path));
}
