// What one attempt of one run looked like. Everything here is plain JSON, and is stored as it is.
import type { Json } from "./json.js";
import type { Telemetry } from "./telemetry.js";

/** Headers or trailers as they were reported: any letter case, and a name may come more than once. */
export type Metadata = [name: string, values: string[]][];

export interface Observation {
  calls: Call[];
  /** What a scenario returned, or the state that it named for comparison. */
  result?: Json;
  /** Absent unless telemetry was asked for. */
  telemetry?: Telemetry;
  /** Where a scenario's steps did not get what they expect. */
  unmet?: Unmet[];
  /** What is unmet kept the scenario's later steps from being played. */
  cutShort?: true;
}

export interface Unmet {
  path: string;
  value: Json;
  expected: Json;
  note?: string;
}

export interface Call {
  /** As in the URL: `package.Service/Method`. */
  method: string;
  /** The name of the scenario's step, where it has one. */
  step?: string;
  /** What the caller sent. Absent where the case fixes it. */
  requests?: Json[];
  headers: Metadata;
  /** The replies: each a `Payload` in a scripted call, and protobuf JSON in a scenario. */
  messages: Json[];
  trailers: Metadata;
  error?: CallError;
  /**
   * For a scenario's call that ended as `canceled` or `deadline_exceeded`. Null says that nobody cancelled it and no
   * deadline had passed, so the server chose the code. Older recordings do not say.
   */
  interruption?: Interruption | null;
  httpStatus?: number;
  /** Says which of the caller's message objects changed after they were passed, as happens when both sides share them. */
  mutated?: string;
  /** Absent where the server keeps none. */
  journal?: CallJournal;
  complaints?: Complaint[];
  /** The decoded HTTP exchange. */
  trace?: string[];
}

/** A cancel, or a deadline that passed. Times are from the start of the call. */
export interface Interruption {
  afterMs: number;
  firstReplyMs?: number;
  lastReplyMs?: number;
}

/** The codes that a cancel or a deadline gives. A handler may return them too. */
export function isInterruptionCode(code: Json | undefined): boolean {
  return code === "canceled" || code === "deadline_exceeded";
}

/** A call that failed before any reply. Libraries give its headers and trailers as one bag. */
export function failedOutright(call: Pick<Call, "messages"> & { error?: object }): boolean {
  return call.error !== undefined && call.messages.length === 0;
}

/** A reply of the conformance service. Bytes are given as text where they are text. */
export type Payload = { data: string; requestInfo?: RequestEcho };

/** The request as the server says it saw it. A message equal to one that was sent is given as `request N`. */
export type RequestEcho = { headers: Metadata; timeoutMs?: number; requests: Json[]; query?: Metadata };

export const REQUEST_ECHO_TYPE = "connectrpc.conformance.v1.ConformancePayload.RequestInfo";

export interface CallError {
  /** As the Connect protocol spells it, such as `not_found`. */
  code: string;
  message: string;
  details: Detail[];
}

/** A packed message: decoded where its type is known, otherwise its bytes in base64. */
export type Detail = { type: string; value: Json } | { type: string; bytes: string };

export type CallJournal = { ran: false } | HandlerJournal;

export interface HandlerJournal {
  ran: true;
  headers: Metadata;
  timeoutMs?: number;
  /** The journal's keeper had no way to tell whether the call has a deadline. */
  timeoutUnseen?: true;
  requests: Json[];
  /** How a request stream ended. Absent if the handler did not read that far. */
  inputEnd?: "clean" | "failed";
  /** The handler was told of a cancel or deadline before it ended. */
  cancelled: boolean;
  cleanedUp: boolean;
  responsesSent: number;
  /** How often the handler had already run for this call, if it was retried. The other fields are the last run's. */
  earlierRuns?: number;
}

/** A rule that a reference side saw broken on the wire. */
export interface Complaint {
  check: string;
  message: string;
  rule: string;
  level: "must" | "should";
  beyondCompat: boolean;
  /** Only connectconformance demands it, so it counts only under `--compat`. */
  compatOnly?: true;
}
