// The tree that parity compares: an observation less what the specifications themselves make differ.
// docs/how-it-judges.md lists each normaliser here by name.
import {
  type Call,
  type CallError,
  type Detail,
  type Json,
  type JsonObject,
  type Metadata,
  type Observation,
  type Payload,
  REQUEST_ECHO_TYPE,
  type RequestEcho,
} from "../recording/observation.js";
import type { CaseRecord, ScriptedCall } from "../recording/records.js";
import { joinValues, readMetadata } from "./metadata.js";
import { telemetryView } from "./telemetry-view.js";
import { PROTOCOL_HEADERS, TRACE_CONTEXT_HEADERS } from "./transport-owned.js";
import { openEnded, UNOBSERVED } from "./tree.js";
import { applyUserNormalisers } from "./user-normalisers.js";

/** Who ended a call: its handler, a cancel or deadline, or a library that found something wrong. */
type Ending = "handler" | "interrupted" | "library";

export function viewOf(observation: Observation, { call: script, normalisers = [] }: CaseRecord): Json {
  const [first] = observation.calls;
  if (script && first) return callView(first, script);
  const calls = observation.calls.map((call) => ({ method: call.method, ...callView(call, undefined) }));
  // The cause is reported as unmet, and all that the later steps would have shown goes with it.
  if (observation.cutShort) {
    const unseen = { result: UNOBSERVED, spans: UNOBSERVED, metrics: UNOBSERVED };
    return applyUserNormalisers({ calls: openEnded(calls), ...unseen }, normalisers);
  }
  const view: JsonObject = {
    calls,
    result: observation.result ?? null,
    ...(observation.telemetry && telemetryView(observation.telemetry, normalisers)),
  };
  return applyUserNormalisers(view, normalisers);
}

/** A call that failed before any reply. Libraries give its headers and trailers as one bag. */
export function failedOutright(call: Pick<Call, "messages"> & { error?: object }): boolean {
  return call.error !== undefined && call.messages.length === 0;
}

function endingOf({ error, journal }: Call, script: ScriptedCall | undefined): Ending {
  if (!error || error.code === script?.scriptedErrorCode) return "handler";
  if (error.code !== "canceled" && error.code !== "deadline_exceeded") return script ? "library" : "handler";
  const handlerChoseIt = !script && journal?.ran && !journal.cancelled && journal.timeoutMs === undefined;
  return handlerChoseIt ? "handler" : "interrupted";
}

function callView(call: Call, script: ScriptedCall | undefined): JsonObject {
  const ending = endingOf(call, script);
  const messages = script ? (call.messages as Payload[]).map(payloadView) : call.messages;
  const outright = failedOutright(call);
  return {
    error: call.error ? errorView(call, call.error, ending) : SUCCESS,
    // racing-counts: how many messages get through before a cancel is a matter of timing.
    messages: ending === "interrupted" ? openEnded(messages) : messages,
    headers: outright ? UNOBSERVED : metadataView(ownHeaders(call)),
    trailers: outright || ending !== "handler" ? UNOBSERVED : metadataView(ownTrailers(call)),
    // read-ahead: how many requests a transport takes from the caller before the call ends depends on its buffers.
    requests: call.requests ? openEnded(call.requests) : UNOBSERVED,
    mutated: call.mutated ?? null,
    journal: journalView(call, ending, script),
  };
}

const SUCCESS: JsonObject = { code: "ok", message: UNOBSERVED, details: UNOBSERVED, metadata: UNOBSERVED };

function errorView(call: Call, error: CallError, ending: Ending): JsonObject {
  const handlers = ending === "handler";
  return {
    code: error.code,
    // library-wording: no specification gives the text of an error that a library makes up.
    message: handlers ? error.message : UNOBSERVED,
    details: error.details.map(detailView),
    metadata: handlers && failedOutright(call) ? metadataView(errorBag(call)) : UNOBSERVED,
  };
}

/** one-error-bag: gRPC may fold the headers of such a call into its trailers, with either block's values first. */
function errorBag(call: Call): Metadata {
  return [...readMetadata([...call.headers, ...ownTrailers(call)])].map(([name, values]) => [name, values.toSorted()]);
}

/** one-error-bag: the metadata of an error may hold the headers a second time. */
function ownTrailers({ error, headers, trailers }: Call): Metadata {
  return error ? without(trailers, headers) : trailers;
}

/** trailers-only: gRPC may end a stream of no messages with one block, which clients show as the headers too. */
function ownHeaders({ messages, headers, trailers }: Call): Metadata {
  return messages.length === 0 ? without(headers, trailers) : headers;
}

function without(block: Metadata, other: Metadata): Metadata {
  const inOther = readMetadata(other);
  return [...readMetadata(block)].flatMap(([name, values]): Metadata => {
    const own = values.filter((value) => !inOther.get(name)?.includes(value));
    return own.length > 0 ? [[name, own]] : [];
  });
}

function journalView({ journal }: Call, ending: Ending, script: ScriptedCall | undefined): Json {
  // racing-handler: whether the handler starts, and how far it gets, before its call is torn down.
  if (!journal || ending === "library" || script?.abruptCancel) return UNOBSERVED;
  if (!journal.ran) return ending === "interrupted" || script?.raw ? UNOBSERVED : NEVER_RAN;
  return {
    ran: true,
    headers: metadataView(journal.headers),
    timeout: journal.timeoutUnseen ? UNOBSERVED : timeoutView(journal.timeoutMs),
    requests: ending === "interrupted" ? openEnded(journal.requests) : journal.requests,
    inputEnd: journal.inputEnd ?? null,
    cancelled: journal.cancelled,
    cleanedUp: journal.cleanedUp,
    earlierRuns: journal.earlierRuns ?? 0,
  };
}

const NEVER_RAN: JsonObject = {
  ran: false,
  ...Object.fromEntries(
    ["headers", "timeout", "requests", "inputEnd", "cancelled", "cleanedUp", "earlierRuns"].map((key) => [
      key,
      UNOBSERVED,
    ]),
  ),
};

function payloadView({ data, requestInfo }: Payload): Json {
  return { data, requestInfo: requestInfo ? echoView(requestInfo) : null };
}

function detailView(detail: Detail): Json {
  const isEcho = detail.type === REQUEST_ECHO_TYPE && "value" in detail;
  return isEcho ? { type: detail.type, requestInfo: echoView(detail.value as RequestEcho) } : detail;
}

/** The query of a GET is left to conformance: it spells out the codec and the compression. */
function echoView({ headers = [], timeoutMs, requests = [] }: Partial<RequestEcho>): Json {
  return { headers: metadataView(headers), timeout: timeoutView(timeoutMs), requests };
}

/** remaining-time: a handler reads what is left of its deadline, which is never the same twice. */
function timeoutView(timeoutMs: number | undefined): Json {
  return timeoutMs === undefined ? null : "set";
}

/** protocol-headers, field-joining and binary-padding. */
function metadataView(metadata: Metadata): Json {
  const own = metadata.filter(([name]) => !PROTOCOL_HEADERS.has(name.toLowerCase()));
  return Object.fromEntries(
    [...readMetadata(own)]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, values]) => [name, TRACE_CONTEXT_HEADERS.has(name) ? "set" : joinValues(values)]),
  );
}
