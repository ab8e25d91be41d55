// Joins a client's answer with the server's journal.
import { setTimeout as sleep } from "node:timers/promises";
import { codeName } from "../../../contract/codes.js";
import type { ClientResponseResult } from "../../../gen/connectrpc/conformance/v1/client_compat_pb.js";
import type { Journal } from "../../../gen/rpcparity/v1/journal_pb.js";
import { isReference } from "../../../plan/implementations/implementation.js";
import type { PlannedCall } from "../../../plan/runs/planned-call.js";
import { REQUEST_ECHO_TYPE } from "../../../recording/observation.js";
import type { Outcome } from "../../../recording/records.js";
import type { JobEnd } from "../../../session/scheduler/job.js";
import { attemptHeaderValue } from "../processes/requests.js";
import type { ServerProcess } from "../processes/server-process.js";

/** For a journal that is certainly on its way. */
const JOURNAL_LIMIT_MS = 10_000;
/** For a handler that may never have started, or may never be resumed. */
const JOURNAL_GRACE_MS = 500;
/** A client can notice that the server has died before the runner is told. */
const DEATH_NOTICE_MS = 50;

/** One playing of a call: what would be recorded of it, and what says whether it could have shown a fault. */
export interface CallResult {
  outcome: Outcome;
  journal?: Journal | null;
  /** A reference side could not tell whether messages came together. */
  blurred?: boolean;
}

/** Makes one more attempt. */
export type MakeCall = (call: PlannedCall) => Promise<CallResult>;

export async function resultOf(
  call: PlannedCall,
  { attempt, response }: JobEnd & { kind: "answered" },
  server: ServerProcess | undefined,
  noTimeLimits = false,
): Promise<CallResult> {
  if (response.result.case !== "response") {
    const message = response.result.value?.message ?? "the answer has neither a response nor an error";
    return { outcome: { kind: "refused", message } };
  }
  const result = response.result.value;
  // Only the reference client judges the wire, even where the program under test is a copy of it.
  if (!isReference(call.client)) result.wire = undefined;
  if (server && isSurprise(call, result)) {
    await sleep(DEATH_NOTICE_MS);
    if (!server.isRunning) return { outcome: { kind: "errored", message: await server.failure } };
  }
  const keepsJournal = call.inProcess || call.server.extensions.has("journal");
  const certain = reachedHandler(call, result);
  const limitMs = noTimeLimits ? Number.POSITIVE_INFINITY : JOURNAL_LIMIT_MS;
  const waits = {
    toOpenMs: certain ? limitMs : endedByHandler(call, result) ? JOURNAL_LIMIT_MS : JOURNAL_GRACE_MS,
    toCountMs: call.case.record.expectedJournal?.maxResponsesSent === undefined ? 0 : limitMs,
    toCloseMs: closingWaitMs(call, result, limitMs),
  };
  const journal = keepsJournal
    ? server
      ? await server.journals.take(attemptHeaderValue(attempt), waits)
      : (result.journal ?? null)
    : undefined;
  if (journal === null && certain) {
    const message = `server ${call.server.name} declares a journal, but gave none for a call that its handler answered`;
    return { outcome: { kind: "errored", message } };
  }
  // What is wrong with a response that the case itself shapes is not the server's doing.
  const seen = call.case.needs.server.includes("wire") ? { ...result, wire: undefined } : result;
  return {
    outcome: { kind: "observed", observation: { calls: [call.case.reader.call(seen, journal)] } },
    journal,
    blurred: seen.wire?.arrivalsBlurred || journal?.wire?.arrivalsBlurred,
  };
}

function closingWaitMs(call: PlannedCall, result: ClientResponseResult, limitMs: number): number {
  const hold = call.case.testCase.serverScript?.hold;
  // A server that waits in vain for a cancel says so only when its hold has run out.
  if (hold) return hold.limitMs + limitMs;
  // A hand-made request that succeeded has let its handler end, like any other.
  const succeededRaw = call.case.request.rawRequest !== undefined && !result.error;
  return succeededRaw || endedByHandler(call, result) ? limitMs : call.case.scriptedMs + JOURNAL_GRACE_MS;
}

function isSurprise({ case: { record } }: PlannedCall, { error }: ClientResponseResult): boolean {
  return error !== undefined && !record.expectation?.error?.codes.includes(codeName(error.code));
}

function endedByHandler({ case: { record } }: PlannedCall, { error }: ClientResponseResult): boolean {
  return !record.call?.raw && (!error || codeName(error.code) === record.call?.scriptedErrorCode);
}

/** A reply, or the echo of the request in an error, can only have come from the handler. */
function reachedHandler({ case: { record } }: PlannedCall, { payloads, error }: ClientResponseResult): boolean {
  const echoed = error?.details.some(({ typeUrl }) => typeUrl.endsWith(REQUEST_ECHO_TYPE)) ?? false;
  return !record.call?.raw && (payloads.length > 0 || echoed);
}
