// The plan of a recording, and the attempts made on it.
import type { Detail, Metadata, Observation, Payload } from "./observation.js";

/** The ways in which the runs of one case can differ. A key that does not apply is absent. */
export interface Coordinates {
  client?: string;
  server?: string;
  /** The named side of a scenario that is played once per side. */
  side?: string;
  transport: string;
  codec?: string;
  compression?: string;
  tls?: "off" | "on" | "mutual";
}

export type Level = "must" | "should" | "parity";

export interface CaseRecord {
  /** `<suite>/<name in the suite>`. */
  name: string;
  suite: string;
  /** The topic. */
  subject: string;
  /** Where a user's case is written, as `file:line`. */
  source?: string;
  /** What `--run` takes to select the case, where that is not its name. */
  pattern?: string;
  /** Present for a call to the conformance service; a scenario has none. */
  call?: ScriptedCall;
  /** Absent where only parity judges. */
  expectation?: Expectation;
  expectedJournal?: JournalExpectation;
  /** The user's normalisers that apply to this case. */
  normalisers?: UserNormaliser[];
  /** Headers that are compared in this case although they usually belong to the transport, in lower case. */
  comparedHeaders?: string[];
  /** Load can change what this case shows, so a failure that lateness explains is repeated alone before it counts. */
  timingSensitive: boolean;
  /** Repeating the case could change data that is not ours. */
  neverRepeat?: boolean;
  /** A filter removed some of its runs, so a waiver that none shows may still be right. */
  narrowed?: boolean;
  /** It is a user's and has no expectation, so a run that is compared with no other has not been judged. */
  expectsNothing?: boolean;
  /** Counted apart from connectconformance's cases in that tool's form of the command. */
  further?: boolean;
}

/** What the judge needs to know of a scripted call, whether or not it has an expectation. */
export interface ScriptedCall {
  streamType: "unary" | "client-stream" | "server-stream" | "half-duplex" | "full-duplex";
  timeoutMs?: number;
  /** The case writes the timeout's header itself, so no client has rounded it. */
  exactTimeout?: true;
  /** The cancel follows the request so closely that what the handler sees of the call is a race. */
  abruptCancel: boolean;
  /** Older recordings do not say, and a case of theirs that is sensitive to timing may have any. */
  races?: Race[];
  /** The bytes on the wire are written out, so runs compare within a protocol. */
  raw: boolean;
  /** The outcome turns on a message's encoded size, so runs compare within a codec. */
  sizeLimited: boolean;
  /** The code of the error that the handler is told to return. */
  scriptedErrorCode?: string;
  /** The names of the headers that the case sends, in lower case. */
  requestHeaderNames: string[];
}

/**
 * What a call's progress races with.
 * - `interruption`: a cancel, or a deadline near enough for load to reach.
 * - `break`: a reset, a lost connection or a refusal, which fails the call wherever it has got to.
 * - `parting`: the server leaves between two calls, and the client may not have noticed yet.
 */
export type Race = "interruption" | "break" | "parting";

export interface Expectation {
  level: Exclude<Level, "parity">;
  rule: string;
  headers: Metadata;
  messages: Payload[];
  trailers: Metadata;
  error?: {
    /** The first is the expected one, and the others are as good. */
    codes: string[];
    codeLevel: Level;
    /** No handler gives the code, so it cannot be one of those that gRPC keeps for handlers. */
    libraryMade?: true;
    message?: string;
    messageHolds?: string;
    details: Detail[];
  };
  httpStatus?: number;
}

export interface JournalExpectation {
  level: Level;
  rule: string;
  ran?: boolean;
  cancelled?: boolean;
  inputEnd?: "clean" | "failed";
  maxResponsesSent?: number;
}

/** A normaliser declared by the user. Reports list each with its reason. */
export type UserNormaliser = { reason: string } & (
  | { mask: string }
  | { id: string }
  | { header: string }
  | { attribute: string }
  | { label: string }
  | { metric: string }
  | { text: string }
);

export interface RunRecord {
  /** Unique within the plan. */
  name: string;
  at: Coordinates;
  /** The run is not made, for this reason. */
  skipped?: string;
  /** It is skipped because an implementation lacks a feature. */
  unsupported?: boolean;
  /** Being skipped keeps the whole run from being green. */
  required?: boolean;
  /** The partner only stands in for a second opinion, so the run takes no part in parity. */
  standIn?: boolean;
  known?: "failing" | "flaky";
}

/** Something that an implementation's API cannot show. */
export interface BlindSpot {
  role: "client" | "server";
  implementation: string;
  path: string;
  /** It is hidden only when the call fails. */
  when?: "error";
  reason: string;
}

export interface PlannedCase {
  case: CaseRecord;
  runs: RunRecord[];
}

export type Outcome =
  | { kind: "observed"; observation: Observation }
  /** The call was made and did not end in time. `context` says between whom, and what they last logged. */
  | { kind: "hung"; waitedMs: number; context?: string }
  /** The client program said that it could not make the call. */
  | { kind: "refused"; message: string }
  /** Nothing could be observed, through a fault of a program or of the set-up. */
  | { kind: "errored"; message: string; unsent?: boolean };

/** How much else was going on. A failure that lateness explains is set aside by a calmer attempt. */
export type Pace = "full" | "quiet" | "alone";

export interface Attempt {
  /** The name of the run. */
  run: string;
  pace: Pace;
  outcome: Outcome;
}

/** All that the judge needs of one case. */
export interface RecordedCase {
  planned: PlannedCase;
  attempts: Attempt[];
}
