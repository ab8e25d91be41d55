// Tells whether a runner notices that a program is not the one that it was made from.
import { type Result, type Runner, runTrial, type Trial } from "./trial.js";

/** A busy machine can fail this many runs by itself. */
const FEW_RUNS = 30;

/** How a runner judges the unchanged program. */
export class Baseline {
  private constructor(
    private readonly runner: Runner,
    private readonly trial: Trial,
    private readonly results: Result[],
  ) {}

  /** Runs it several times, so that a run whose verdict varies never counts as a catch. */
  static async of(runner: Runner, trial: Trial, repeats: number): Promise<Baseline> {
    const results: Result[] = [];
    for (let repeat = 0; repeat < repeats; repeat++) results.push(await runTrial(runner, { ...trial, repeat }));
    if (results.some(({ ending }) => ending === "timeout")) throw new Error(`the unchanged ${trial.side} timed out`);
    return new Baseline(runner, trial, results);
  }

  get green(): boolean {
    return this.results.some(({ ending }) => ending === "green");
  }

  /** The runs that failed every time. */
  get failing(): string[] {
    return this.results.map(({ failed }) => failed).reduce((a, b) => a.filter((name) => b.includes(name)));
  }

  /** The result that shows `program` to differ, if the runner gives one. A few differing runs have to differ again. */
  async catches(program: string): Promise<Result | undefined> {
    const trial = { ...this.trial, program };
    const result = await runTrial(this.runner, trial);
    if (result.ending === "timeout") return result;
    const differing = this.differing(result);
    if (differing.length === 0) return this.green && result.ending === "red" && !result.failed[0] ? result : undefined;
    if (differing.length > FEW_RUNS) return result;
    const alone = [...(trial.flags ?? []), ...differing.flatMap((name) => ["--run", name])];
    // Alone is quicker, but some faults show only among other calls.
    for (const flags of [alone, trial.flags]) {
      const again = await runTrial(this.runner, { ...trial, flags, repeat: 1 });
      if (again.ending === "timeout" || this.differing(again).some((name) => differing.includes(name))) return result;
    }
    return undefined;
  }

  private differing({ failed }: Result): string[] {
    const known = new Set(this.results.flatMap((result) => result.failed));
    return [...failed.filter((name) => !known.has(name)), ...this.failing.filter((name) => !failed.includes(name))];
  }
}
