// What the session needs of a thing under test.
import type { DescFile } from "@bufbuild/protobuf";
import type { PlanEntry } from "../plan/runs/accounting.js";
import type { Outcome, Pace, RunRecord } from "../recording/records.js";

/** Takes what a subject finds out. */
export interface Sink {
  attempt(run: RunRecord, outcome: Outcome): void;
  /** Something went wrong that belongs to no single run. */
  fault(message: string): void;
  /** Tells the user of something slow, such as a first build. */
  notice(message: string): void;
}

/** A subject only makes calls and says what it saw. What to repeat, and what it all means, is not its concern. */
export interface Subject {
  /** What it can do. A run that it cannot make is there too, as skipped, with the reason. */
  readonly cases: PlanEntry[];
  readonly schemas: DescFile[];
  /** Builds what `runs` need. No call is made, by any subject, until all have started. */
  start?(runs: RunRecord[], sink: Sink): Promise<void>;
  /** Plays an attempt of each run. They come together so that a subject can share a server among them. */
  play(runs: RunRecord[], pace: Pace, sink: Sink): Promise<void>;
  /** Stops whatever it has started. */
  stop(sink: Sink): Promise<void>;
}
