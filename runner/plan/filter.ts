// `--run` and `--skip`.
import { InputError, printable } from "../input/input-error.js";
import { PatternSet } from "../input/pattern.js";

export class RunFilter {
  private readonly run: PatternSet;
  private readonly skip: PatternSet;

  constructor(run: string[], skip: string[]) {
    this.run = new PatternSet(run);
    this.skip = new PatternSet(skip);
  }

  get isEmpty(): boolean {
    return this.run.size + this.skip.size === 0;
  }

  /** `names` are those that the run goes by: its own, and maybe its case's. */
  keeps(...names: string[]): boolean {
    // Every name meets both sets, so that each pattern gets the credit for what it matches.
    const [wanted, skipped] = [this.run, this.skip].map((set) => names.filter((name) => set.matches(name)).length > 0);
    return (wanted || this.run.size === 0) && !skipped;
  }

  /** Call it once every run has been through `keeps`. */
  refuseUnmatched(): void {
    refuseUnmatched("run patterns", this.run);
    refuseUnmatched("no-run patterns", this.skip);
  }
}

/** A pattern that matches nothing is a typo or out of date, and would quietly change what runs or fails. */
export function refuseUnmatched(kind: string, patterns: PatternSet): void {
  const unmatched = patterns.unmatched().map(printable);
  if (unmatched.length > 0)
    throw new InputError([`${kind}: unmatched and possibly invalid patterns:`, ...unmatched].join("\n"));
}
