// What the judge hands to reports.
import type { Json } from "../../recording/json.js";
import type { BlindSpot, Coordinates, UserNormaliser } from "../../recording/records.js";
import type { Waiver, WaiverEntry, Where } from "../../recording/waiver.js";

/** One path at which some runs depart from the expectation or from the other runs. */
export interface Difference {
  path: string;
  /** Null stands for a value that is absent. */
  value: Json;
  /** What was expected, or what the other runs have. */
  reference: Json;
  /** Something that helps to read the values, such as where two long ones first differ. */
  note?: string;
}

/** One cause, with all the runs that show it. */
export interface Finding {
  kind: "conformance" | "parity";
  level: "must" | "should";
  rule?: string;
  /** Why it does not count, if it does not. */
  waived?: { reason: string; source?: string };
  /** The value changes between attempts of one run, so no transport is to blame. */
  unstable: boolean;
  /** Neither side of a parity finding has the majority, so there is no odd one out. */
  tie: boolean;
  /** The runs that have `value`. */
  where: Where[];
  /** The runs that have `reference`. Empty if none has. */
  elsewhere: Where[];
  /** The example's case comes first. */
  cases: string[];
  runCount: number;
  /** As the example shows them, with long values abbreviated. The first is the cause, and the rest go with it. */
  differences: [Difference, ...Difference[]];
  example: Example;
  /** Entries that would accept the finding, one for each set of values. */
  suggestedWaivers: WaiverEntry[];
  /** A waiver that covers this path and these runs, but with other values. */
  outdatedWaiver?: string;
}

export interface Example {
  run: string;
  at: Coordinates;
  /** What `--run` takes to repeat the case. */
  pattern: string;
  /** Where a user's case is written, as `file:line`. */
  source?: string;
  /** The call of a scenario that the finding is about. */
  call?: string;
  journal?: Json;
  trace?: string[];
  /** Set where the trace is that of another of the finding's runs. */
  tracedRun?: string;
}

export type VerdictOutcome = "passed" | "failed" | "failed-as-expected" | "passed-unexpectedly" | "errored" | "skipped";

/** How one planned run ended. */
export interface Verdict {
  name: string;
  case: string;
  /** The topic. */
  subject: string;
  at: Coordinates;
  outcome: VerdictOutcome;
  /** One line per cause. A run that passed has one only for a warning. */
  reason?: string;
  /** The findings that it shows. */
  findings?: Finding[];
  /** What an attempt under load showed and a calmer one did not, where lateness explains it. */
  excused?: Difference[];
  trace?: string[];
  further?: boolean;
  /** Skipped because an implementation lacks a feature. */
  unsupported?: boolean;
  /** Skipped or errored before the client was given it, although it had to run. */
  missed?: boolean;
}

/** A fault of a program or of the set-up, which kept `runCount` runs from being observed. */
interface Problem {
  message: string;
  runCount: number;
}

export interface Judgement {
  green: boolean;
  verdicts: Verdict[];
  totals: Record<VerdictOutcome, number>;
  /** Those that fail the run come first, then warnings, then waived ones. */
  findings: Finding[];
  problems: Problem[];
  /** Waivers that no run showed, though every run that could have took place. */
  staleWaivers: Waiver[];
  /** Observed runs that had no partner to be compared with. */
  notCompared: number;
  /** Observed runs whose server keeps no journal. */
  withoutJournal: number;
  blindSpots: BlindSpot[];
  /** The user's own normalisers that were in force. */
  normalisers: UserNormaliser[];
}

export function failsTheRun(finding: Finding): boolean {
  return finding.level === "must" && !finding.waived;
}
