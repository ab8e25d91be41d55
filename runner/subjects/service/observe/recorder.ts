import { setMaxListeners } from "node:events";
import { createRegistry, type DescMethod, type Registry } from "@bufbuild/protobuf";
import type { Transport } from "@connectrpc/connect";
import { Changes } from "../../../process/wait.js";
import type { Call } from "../../../recording/observation.js";
import type { Secrets } from "../../../recording/secrets/secrets.js";
import { CallRecord } from "./call-record.js";
import { CALL_HEADER, openSlot } from "./journal.js";
import { snapshotMetadata, typesReachableFrom } from "./snapshot.js";
import { tap } from "./tap.js";
import type { TransportSession } from "./transport-factory.js";

/** A handler that has not ended this long after its caller is recorded as not having cleaned up. */
const JOURNAL_CLOSE_MS = 1000;
/** A call that its caller cut short may still be on its way to the handler. */
const LATE_ARRIVAL_MS = 100;

type HeadersInit = ConstructorParameters<typeof Headers>[0];
type CallArguments = [
  method: DescMethod,
  signal: AbortSignal | undefined,
  timeoutMs: number | undefined,
  header: HeadersInit,
];

/** A call's record, and what the call is made with. */
interface StartedCall {
  record: CallRecord;
  signal: AbortSignal | undefined;
  header: HeadersInit;
}

export interface RecorderOptions {
  /** Types of error details and `Any` fields that the called service's file does not import. */
  registry?: Registry;
  /** Learns the credentials that calls carry, also where the observation does not show them. */
  secrets: Secrets;
}

/** Records every call made through the transports that it hands out, in the order in which they start. */
export class Recorder {
  private readonly records: CallRecord[] = [];
  private readonly journals = new Changes();
  private readonly stopped = new AbortController();

  constructor(
    private readonly connection: TransportSession,
    private readonly options: RecorderOptions,
  ) {
    setMaxListeners(0, this.stopped.signal);
  }

  transport(step?: string): Transport {
    return this.watching((...args) => this.begin(step, ...args));
  }

  /** Its calls go out as they are and are not kept, but the secrets of a login made through it are still learnt. */
  unrecorded(): Transport {
    return this.watching((method, signal, timeoutMs, header) => ({
      record: this.newRecord(undefined, method, timeoutMs, new Headers(header)),
      signal,
      header,
    }));
  }

  private watching(begin: (...args: CallArguments) => StartedCall): Transport {
    const inner = this.connection.transport;
    return {
      unary: async (method, callerSignal, timeoutMs, callerHeader, input, values) => {
        const { record, signal, header } = begin(method, callerSignal, timeoutMs, callerHeader);
        record.sent(input);
        const response = await watch(record, () => inner.unary(method, signal, timeoutMs, header, input, values));
        record.opened(response.header);
        record.received(response.message);
        record.ended(response.trailer);
        return response;
      },
      stream: async (method, callerSignal, timeoutMs, callerHeader, input, values) => {
        const { record, signal, header } = begin(method, callerSignal, timeoutMs, callerHeader);
        const requests = tap(input, { item: (message) => record.sent(message) });
        const response = await watch(record, () => inner.stream(method, signal, timeoutMs, header, requests, values));
        record.opened(response.header);
        const message = tap(response.message, {
          item: (reply) => record.received(reply),
          end: () => record.ended(response.trailer),
          failure: (reason) => record.failed(reason),
        });
        return { ...response, message };
      },
    };
  }

  /** The types that the calls so far have made known. */
  registry(): Registry {
    return createRegistry(...new Set(this.records.map(({ registry }) => registry)));
  }

  /** Whether the scenario made a call that the transport cannot carry. */
  get exceededTransport(): boolean {
    return this.connection.bidi === false && this.records.some(({ method }) => method.methodKind === "bidi_streaming");
  }

  /** The calls, once their handlers have ended or have had their time. */
  async calls(): Promise<Call[]> {
    const over = this.records.filter(({ journalCounts }) => journalCounts);
    if (this.connection.journal !== false) {
      const arrived = (): boolean => over.every(({ state, handlerRuns }) => state === "answered" || handlerRuns[0]);
      await this.journals.until(arrived, LATE_ARRIVAL_MS);
      const closed = (): boolean => over.every(({ handlerRuns }) => handlerRuns.every((run) => run.cleanedUp));
      await this.journals.until(closed, JOURNAL_CLOSE_MS);
    }
    const journaled = this.connection.journal ?? this.records.some(({ handlerRuns }) => handlerRuns.length > 0);
    return this.records.map((record) => record.toCall(journaled));
  }

  /** Cancels the calls that are still open, so that their handlers let go of timers and sockets. */
  stop(): void {
    this.stopped.abort();
  }

  private newRecord(
    step: string | undefined,
    method: DescMethod,
    timeoutMs: number | undefined,
    header: Headers,
  ): CallRecord {
    const { secrets } = this.options;
    const reachable = typesReachableFrom(method.parent.file);
    const registry = this.options.registry ? createRegistry(reachable, this.options.registry) : reachable;
    secrets.learnHeaders(snapshotMetadata(header));
    return new CallRecord(method, step, timeoutMs, registry, secrets);
  }

  private begin(
    step: string | undefined,
    ...[method, callerSignal, timeoutMs, callerHeader]: CallArguments
  ): StartedCall {
    const header = new Headers(callerHeader);
    const record = this.newRecord(step, method, timeoutMs, header);
    this.records.push(record);
    if (this.connection.journal !== false) {
      const slot = { registry: record.registry, runs: record.handlerRuns, changed: () => this.journals.notify() };
      header.set(CALL_HEADER, openSlot(slot, this.stopped.signal));
    }
    return { record, header, signal: this.linkedSignal(record, callerSignal) };
  }

  private linkedSignal(record: CallRecord, callerSignal: AbortSignal | undefined): AbortSignal {
    const call = new AbortController();
    record.cancelledBeforeStart = callerSignal?.aborted ?? false;
    onAbort(callerSignal, () => {
      record.cancelled();
      call.abort(callerSignal?.reason);
    });
    onAbort(this.stopped.signal, () => call.abort());
    return call.signal;
  }
}

/** For calls that go before a scenario. */
export function unrecorded(connection: TransportSession, options: RecorderOptions): Transport {
  return new Recorder(connection, options).unrecorded();
}

function onAbort(signal: AbortSignal | undefined, listener: () => void): void {
  if (signal?.aborted) listener();
  else signal?.addEventListener("abort", listener, { once: true });
}

async function watch<T>(record: CallRecord, call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (reason) {
    record.failed(reason);
    throw reason;
  }
}
