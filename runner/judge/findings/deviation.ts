import type { Json, Observation } from "../../recording/observation.js";
import type { BlindSpot, Pace, RunRecord } from "../../recording/records.js";
import type { Waiver, Where } from "../../recording/waiver.js";
import type { Difference } from "./finding.js";

export interface JudgeOptions {
  waivers?: Waiver[];
  blindSpots?: BlindSpot[];
  /** `should` fails like `must`. */
  strict?: boolean;
  /** Keep to connectconformance's comparisons: every case binds, and there is no parity. */
  compat?: boolean;
  /** A server is under test, and may end a call at its deadline by resetting the HTTP/2 stream. */
  cancelStandsForDeadline?: boolean;
  /** The cases that a waiver can name are all in the plan, so one that names none is stale. */
  wholePlan?: boolean;
  /** The programs and transports that the project has, whether or not they are in this run. */
  knownNames?: Where;
  /** Other shards may show what this one does not, so no waiver is stale. */
  oneShard?: boolean;
}

/** A departure from the expectation, with its values whole. */
export interface Mismatch {
  path: string;
  value: Json;
  reference: Json;
  note?: string;
  level: "must" | "should";
  rule?: string;
}

/** One run's departure at one path. */
export interface Deviation extends Difference {
  kind: "conformance" | "parity";
  level: "must" | "should";
  rule?: string;
  /** What else its attempts have at the path. */
  otherValues?: Json[];
  /** The runs that have the reference value. Parity only. */
  partners?: Subject[];
  tie?: boolean;
  unstable?: boolean;
  waiver?: Waiver;
  outdatedWaiver?: Waiver;
}

/** A run while its case is being judged. */
export interface Subject {
  run: RunRecord;
  /** From the attempts that count. */
  observations: Observation[];
  /** The calmest pace at which it was attempted. */
  pace: Pace;
  attemptCount: number;
  blindSpots: BlindSpot[];
  deviations: Deviation[];
  /** What was otherwise in attempts that were set aside as late. */
  excused: Difference[];
}
