// The handler's side of a call: an interceptor that writes it down, and the pairing with the caller's side.
import { randomUUID } from "node:crypto";
import type { Message, Registry } from "@bufbuild/protobuf";
import type { Interceptor, StreamRequest, StreamResponse, UnaryRequest, UnaryResponse } from "@connectrpc/connect";
import type { HandlerJournal } from "../../../recording/observation.js";
import { parseTimeout as parseConnectTimeout } from "../../../wire/protocols/connect/timeout.js";
import { parseTimeout as parseGrpcTimeout } from "../../../wire/protocols/grpc/timeout.js";
import { snapshotMessage, snapshotMetadata } from "./snapshot.js";
import { tap } from "./tap.js";

/** Pairs a handler's run with its call. The interceptor takes it off before the handler can see it. */
export const CALL_HEADER = "x-rpc-parity-call";

/** Receives the journal of each run of a handler for one call. A retry makes several. */
interface JournalSlot {
  registry: Registry;
  runs: HandlerJournal[];
  changed(): void;
}

// The command and a user's module each have their own copy of this file, and the copies must share the slots.
const SLOTS = Symbol.for("rpc-parity.journal-slots");
const shared = globalThis as { [SLOTS]?: Map<string, JournalSlot> };
shared[SLOTS] ??= new Map();
const slots = shared[SLOTS];

/** Gives the value for `CALL_HEADER` that leads to `slot`, until `done` aborts. */
export function openSlot(slot: JournalSlot, done: AbortSignal): string {
  const id = randomUUID();
  slots.set(id, slot);
  done.addEventListener("abort", () => slots.delete(id));
  return id;
}

/**
 * Records what the handler sees. Make it the last server interceptor, next to the handler, in a transport of your own.
 * A call that no scenario made passes through untouched.
 */
export const journalInterceptor: Interceptor = (next) => async (request) => {
  const id = request.header.get(CALL_HEADER);
  if (id === null) return next(request);
  const header = new Headers(request.header);
  header.delete(CALL_HEADER);
  const slot = slots.get(id);
  if (slot === undefined) return next({ ...request, header });

  const run = new HandlerRun(slot, { ...request, header });
  try {
    return run.watchResponse(await next(run.watchedRequest()));
  } catch (reason) {
    run.close();
    throw reason;
  }
};

class HandlerRun {
  private readonly journal: HandlerJournal;

  constructor(
    private readonly slot: JournalSlot,
    private readonly request: UnaryRequest | StreamRequest,
  ) {
    this.journal = {
      ran: true,
      headers: snapshotMetadata(request.header),
      ...deadlineOf(request.header),
      requests: [],
      cancelled: request.signal.aborted,
      cleanedUp: false,
      responsesSent: 0,
    };
    request.signal.addEventListener("abort", this.cancel);
    slot.runs.push(this.journal);
    slot.changed();
  }

  watchedRequest(): UnaryRequest | StreamRequest {
    const request = this.request;
    const read = (message: Message): void => {
      this.journal.requests.push(snapshotMessage(request.method.input, message, this.slot.registry));
    };
    if (!request.stream) {
      read(request.message);
      return request;
    }
    const ended = (inputEnd: "clean" | "failed") => (): void => {
      if (request.method.methodKind !== "server_streaming") this.journal.inputEnd ??= inputEnd;
    };
    return { ...request, message: tap(request.message, { item: read, end: ended("clean"), failure: ended("failed") }) };
  }

  watchResponse(response: UnaryResponse | StreamResponse): UnaryResponse | StreamResponse {
    const item = (): void => {
      if (!this.journal.cancelled) this.journal.responsesSent++;
    };
    if (!response.stream || this.request.method.methodKind === "client_streaming") {
      item();
      this.close();
      return response;
    }
    const close = (): void => this.close();
    return { ...response, message: tap(response.message, { item, end: close, failure: close, closed: close }) };
  }

  close(): void {
    // Connect also aborts the signal once a call is over, which is no cancellation.
    this.request.signal.removeEventListener("abort", this.cancel);
    this.journal.cleanedUp = true;
    this.slot.changed();
  }

  private readonly cancel = (): void => {
    this.journal.cancelled = true;
  };
}

/** An interceptor can see a deadline only in the protocol's header, and a transport that passes objects has none. */
function deadlineOf(header: Headers): Pick<HandlerJournal, "timeoutMs" | "timeoutUnseen"> {
  const timeoutMs =
    parseConnectTimeout(header.get("connect-timeout-ms") ?? "") ?? parseGrpcTimeout(header.get("grpc-timeout") ?? "");
  if (timeoutMs !== undefined) return { timeoutMs };
  return header.has("content-type") ? {} : { timeoutUnseen: true };
}
