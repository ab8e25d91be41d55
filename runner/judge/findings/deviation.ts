import type { Json } from "../../recording/json.js";
import type { Observation } from "../../recording/observation.js";
import type { BlindSpot, Pace, RunRecord } from "../../recording/records.js";
import type { Waiver } from "../../recording/waiver.js";
import type { Difference } from "./finding.js";

/** A departure from the expectation, with its values whole. */
export interface Mismatch extends Difference {
  level: "must" | "should";
  rule?: string;
}

/** One run's departure at one path, with its values abbreviated. */
export interface Deviation extends Mismatch {
  kind: "conformance" | "parity";
  /** What else its attempts have at the path. */
  otherValues?: Json[];
  /** The runs that have the reference value. Parity only. */
  partners?: JudgedRun[];
  tie?: boolean;
  unstable?: boolean;
  waiver?: Waiver;
  outdatedWaiver?: Waiver;
}

/** A run while its case is being judged. */
export interface JudgedRun {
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
