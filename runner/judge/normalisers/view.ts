// The tree that parity compares: an observation less what the specifications themselves make differ.
// docs/how-it-judges.md lists each normaliser here by name.
import { type Json, type JsonObject, openEnded, UNOBSERVED } from "../../recording/json.js";
import {
  type Call,
  type CallError,
  type Detail,
  failedOutright,
  isInterruptionCode,
  type Metadata,
  type Observation,
  type Payload,
  REQUEST_ECHO_TYPE,
  type RequestEcho,
} from "../../recording/observation.js";
import type { CaseRecord } from "../../recording/records.js";
import { metadataViewer, readMetadata } from "./metadata.js";
import { telemetryView } from "./telemetry-view.js";
import { applyUserNormalisers } from "./user-normalisers.js";

/** Who ended a call: its handler, a cancel or deadline, or a library that found something wrong. */
type Ending = "handler" | "interrupted" | "library";

/** A shorter silence before an interruption may only be a reply on its way. */
const SHORTEST_SILENCE_MS = 50;

export function viewOf(seen: Observation, record: CaseRecord): Json {
  const observation = applyUserNormalisers(seen, record);
  const viewer = new CallViewer(record);
  const [first] = observation.calls;
  if (record.call && first) return viewer.view(first);
  const calls = observation.calls.map((call) => ({ method: call.method, ...viewer.view(call) }));
  // The cause is reported as unmet, and all that the later steps would have shown goes with it.
  if (observation.cutShort)
    return { calls: openEnded(calls), result: UNOBSERVED, spans: UNOBSERVED, metrics: UNOBSERVED };
  return {
    calls,
    result: observation.result ?? null,
    ...(observation.telemetry && telemetryView(observation.telemetry, record.normalisers ?? [])),
  };
}

/** Whether a cancel or a deadline ended the call, and not a handler or library that chose one of their codes. */
export function wasInterrupted({ error, journal, interruption }: Call, { call: script }: CaseRecord): boolean {
  if (!isInterruptionCode(error?.code)) return false;
  if (script) return script.races?.includes("interruption") ?? true;
  if (interruption !== undefined) return interruption !== null;
  return !journal?.ran || journal.cancelled || journal.timeoutMs !== undefined;
}

class CallViewer {
  private readonly metadata: (metadata: Metadata) => Json;

  constructor(private readonly record: CaseRecord) {
    this.metadata = metadataViewer(record);
  }

  view(call: Call): JsonObject {
    const ending = this.endingOf(call);
    const messages = this.record.call ? (call.messages as Payload[]).map((each) => this.payload(each)) : call.messages;
    const outright = failedOutright(call);
    return {
      error: call.error ? this.error(call, call.error, ending) : SUCCESS,
      // racing-counts: how many messages get through before a cancel is a matter of timing, while they keep coming.
      messages: ending === "interrupted" && !hadFallenSilent(call) ? openEnded(messages) : messages,
      firstReply: firstReplyView(call),
      headers: outright ? UNOBSERVED : this.metadata(ownHeaders(call)),
      trailers: outright || ending !== "handler" ? UNOBSERVED : this.metadata(ownTrailers(call)),
      // read-ahead: how many requests a transport takes from the caller before the call ends depends on its buffers.
      requests: call.requests ? openEnded(call.requests) : UNOBSERVED,
      mutated: call.mutated ?? null,
      journal: this.journal(call, ending),
    };
  }

  private endingOf(call: Call): Ending {
    const { call: script } = this.record;
    if (!call.error || call.error.code === script?.scriptedErrorCode) return "handler";
    if (wasInterrupted(call, this.record)) return "interrupted";
    return script ? "library" : "handler";
  }

  private error(call: Call, error: CallError, ending: Ending): JsonObject {
    const handlers = ending === "handler";
    return {
      code: error.code,
      // library-wording: no specification gives the text of an error that a library makes up.
      message: handlers ? error.message : UNOBSERVED,
      details: error.details.map((detail) => this.detail(detail)),
      metadata: handlers && failedOutright(call) ? this.metadata(errorBag(call)) : UNOBSERVED,
    };
  }

  private journal({ journal }: Call, ending: Ending): Json {
    const { call: script } = this.record;
    // racing-handler: whether the handler starts, and how far it gets, before its call is torn down.
    if (!journal || ending === "library" || script?.abruptCancel) return UNOBSERVED;
    if (!journal.ran) return ending === "interrupted" || script?.raw ? UNOBSERVED : NEVER_RAN;
    return {
      ran: true,
      headers: this.metadata(journal.headers),
      timeout: journal.timeoutUnseen ? UNOBSERVED : timeoutView(journal.timeoutMs),
      requests: ending === "interrupted" ? openEnded(journal.requests) : journal.requests,
      inputEnd: journal.inputEnd ?? null,
      cancelled: journal.cancelled,
      cleanedUp: journal.cleanedUp,
      earlierRuns: journal.earlierRuns ?? 0,
    };
  }

  private payload({ data, requestInfo }: Payload): Json {
    return { data, requestInfo: requestInfo ? this.echo(requestInfo) : null };
  }

  private detail(detail: Detail): Json {
    const isEcho = detail.type === REQUEST_ECHO_TYPE && "value" in detail && this.record.call;
    return isEcho ? { type: detail.type, requestInfo: this.echo(detail.value as RequestEcho) } : detail;
  }

  /** The query of a GET is left to conformance: it spells out the codec and the compression. */
  private echo({ headers, timeoutMs, requests }: RequestEcho): Json {
    return { headers: this.metadata(headers), timeout: timeoutView(timeoutMs), requests };
  }
}

const SUCCESS: JsonObject = { code: "ok", message: UNOBSERVED, details: UNOBSERVED, metadata: UNOBSERVED };

const NEVER_RAN: JsonObject = {
  ran: false,
  ...Object.fromEntries(
    ["headers", "timeout", "requests", "inputEnd", "cancelled", "cleanedUp", "earlierRuns"].map((key) => [
      key,
      UNOBSERVED,
    ]),
  ),
};

function hadFallenSilent({ interruption }: Call): boolean {
  return Boolean(interruption && isWellBefore(interruption.lastReplyMs ?? 0, interruption.afterMs));
}

/** Where replies keep coming their number is not compared, but a transport that gives none at all still differs. */
function firstReplyView(call: Call): Json {
  const { firstReplyMs, afterMs = 0 } = call.interruption ?? {};
  if (firstReplyMs === undefined) return hadFallenSilent(call) ? "never came" : UNOBSERVED;
  return isWellBefore(firstReplyMs, afterMs) ? "came in good time" : UNOBSERVED;
}

function isWellBefore(atMs: number, interruptedMs: number): boolean {
  return interruptedMs - atMs >= Math.max(interruptedMs / 2, SHORTEST_SILENCE_MS);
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

/** remaining-time: a handler reads what is left of its deadline, which is never the same twice. */
function timeoutView(timeoutMs: number | undefined): Json {
  return timeoutMs === undefined ? null : "set";
}
