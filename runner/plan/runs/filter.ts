// `--run` and `--skip`.
import { InputError, printable, quote } from "../../input/input-error.js";
import { compilePattern, PatternSet } from "../../input/pattern.js";
import { readPatterns } from "../../input/pattern-file.js";
import type { PlannedCase } from "../../recording/records.js";
import { requireOneRun } from "./accounting.js";

export interface FilterFlags {
  run: string[];
  skip: string[];
}

export function filterOf({ run, skip }: FilterFlags): RunFilter {
  return new RunFilter(readPatterns(run), readPatterns(skip));
}

export class RunFilter {
  /** The names of the runs that it has not kept. */
  readonly leftOut: Set<string> = new Set();
  private readonly run: PatternSet;
  private readonly skip: PatternSet;

  constructor(
    private readonly wanted: string[] = [],
    skip: string[] = [],
  ) {
    this.run = new PatternSet(wanted);
    this.skip = new PatternSet(skip);
  }

  get isEmpty(): boolean {
    return this.run.size + this.skip.size === 0;
  }

  /** `names` are those that the run goes by: maybe its case's, and last its own. */
  keeps(...names: string[]): boolean {
    // Every name is tried on both sets, so that each pattern that matches it is marked as matched.
    const [wanted, skipped] = [this.run, this.skip].map((set) => names.filter((name) => set.matches(name)).length > 0);
    const kept = (wanted || this.run.size === 0) && !skipped;
    if (!kept) this.leftOut.add(names.at(-1) ?? "");
    return kept;
  }

  /** A `--run` pattern that selects only skipped runs keeps the command from being green. */
  requireRuns(cases: PlannedCase[]): void {
    if (this.run.size === 0) return;
    const all = cases.flatMap(({ case: { name }, runs }) => runs.map((run) => ({ run, names: [name, run.name] })));
    const made = new PatternSet(this.wanted);
    for (const { run, names } of all) if (!run.skipped) for (const name of names) made.matches(name);
    const skipped = all.filter(({ run }) => run.skipped);
    for (const pattern of made.unmatched()) {
      const matches = compilePattern(pattern);
      const selected = skipped.flatMap(({ run, names }) => (names.some(matches) ? [run] : []));
      requireOneRun(quote(pattern), "named", selected);
    }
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
