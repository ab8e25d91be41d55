import type { DescFile } from "@bufbuild/protobuf";
import type { Outcome, Pace, PlannedCase, RunRecord } from "../recording/records.js";

/** Takes what a workload finds out. */
export interface Sink {
  attempt(run: RunRecord, outcome: Outcome): void;
  /** Something went wrong that belongs to no single run. */
  fault(message: string): void;
  /** Tells the user of something slow, such as a first build. */
  notice(message: string): void;
}

/** Cases of one kind, and the means to run them. */
export interface Workload {
  cases: PlannedCase[];
  schemas: DescFile[];
  /** Makes one attempt at each of `runs`, which are its own and not skipped. It may be called again for repeats. */
  drive(runs: RunRecord[], pace: Pace, sink: Sink): Promise<void>;
  /** Stops whatever it started. */
  close(sink: Sink): Promise<void>;
}
