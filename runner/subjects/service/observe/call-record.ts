import { isDeepStrictEqual } from "node:util";
import type { DescMessage, DescMethod, Registry } from "@bufbuild/protobuf";
import { ConnectError } from "@connectrpc/connect";
import { isObject, type Json } from "../../../recording/json.js";
import {
  type Call,
  type CallJournal,
  type HandlerJournal,
  type Interruption,
  isInterruptionCode,
  type Metadata,
} from "../../../recording/observation.js";
import type { Secrets } from "../../../recording/secrets/secrets.js";
import { learnFromMessage } from "./message-secrets.js";
import { snapshotError, snapshotMessage, snapshotMetadata } from "./snapshot.js";

/** Timers round, and a server's may run a little ahead of the client's. */
const SHARE_OF_DEADLINE = 0.9;

// Taken now, so that the times still hold in a test that installs fake timers.
const now = performance.now.bind(performance);

/** A message as it was when it passed, beside the object itself, which the other side may still hold. */
interface SeenMessage {
  object: unknown;
  snapshot: Json;
}

/** One call, as the caller sees it unfold. */
export class CallRecord {
  readonly handlerRuns: HandlerJournal[] = [];
  /** `abandoned` until the call ends or the caller cancels it. */
  state: "abandoned" | "answered" | "interrupted" = "abandoned";
  /** Whether such a call still reaches its handler, and ahead of its cancel, is a race. */
  cancelledBeforeStart = false;

  readonly #requests: SeenMessage[] = [];
  readonly #replies: SeenMessage[] = [];
  readonly #seen: Pick<Call, "headers" | "trailers" | "error"> = { headers: [], trailers: [] };
  readonly #began = now();
  readonly #times: Partial<Interruption> = {};
  #cancelled = false;

  constructor(
    readonly method: DescMethod,
    readonly step: string | undefined,
    private readonly timeoutMs: number | undefined,
    readonly registry: Registry,
    private readonly secrets: Secrets,
  ) {}

  sent(object: unknown): void {
    this.#requests.push(this.#pass(this.method.input, object));
  }

  opened(headers: Headers): void {
    this.#seen.headers = this.#metadata(headers);
  }

  received(object: unknown): void {
    this.#times.lastReplyMs = this.#elapsedMs();
    this.#times.firstReplyMs ??= this.#times.lastReplyMs;
    this.#replies.push(this.#pass(this.method.output, object));
  }

  ended(trailers: Headers): void {
    if (this.#seen.error) return;
    this.#seen.trailers = this.#metadata(trailers);
    this.state = "answered";
  }

  failed(reason: unknown): void {
    if (this.#seen.error) return;
    const error = snapshotError(reason, this.registry);
    this.#seen.error = error;
    if (reason instanceof ConnectError) this.#seen.trailers = this.#metadata(reason.metadata);
    for (const detail of error.details) {
      const desc = this.registry.getMessage(detail.type);
      if (desc && "value" in detail) learnFromMessage(desc, detail.value, this.registry, this.secrets);
    }
    this.#times.afterMs ??= this.#elapsedMs();
    this.state = isInterruptionCode(error.code) ? "interrupted" : "answered";
  }

  cancelled(): void {
    if (this.state !== "abandoned") return;
    this.state = "interrupted";
    this.#cancelled = true;
    this.#times.afterMs = this.#elapsedMs();
  }

  /** How far the handler of an abandoned call has got is a matter of buffer sizes. */
  get journalCounts(): boolean {
    return this.state !== "abandoned" && !this.cancelledBeforeStart;
  }

  toCall(journaled: boolean): Call {
    const mutated = [
      this.#changes("request", this.method.input, this.#requests),
      this.#changes("reply", this.method.output, this.#replies),
    ].flat();
    return {
      method: `${this.method.parent.typeName}/${this.method.name}`,
      ...(this.step !== undefined && { step: this.step }),
      requests: this.#requests.map(({ snapshot }) => snapshot),
      messages: this.#replies.map(({ snapshot }) => snapshot),
      ...this.#seen,
      ...(isInterruptionCode(this.#seen.error?.code) && { interruption: this.#interruption() }),
      ...(mutated.length > 0 && { mutated: mutated.join("; ") }),
      ...(journaled && this.journalCounts && { journal: this.#journal() }),
    };
  }

  /** An interceptor or a transport's option may cancel a call or give it a deadline, which only its handler shows. */
  #interruption(): Interruption | null {
    const { afterMs = 0 } = this.#times;
    const handler = this.handlerRuns.at(-1);
    const hasPassed = (timeoutMs = Number.POSITIVE_INFINITY): boolean => afterMs + 1 >= timeoutMs * SHARE_OF_DEADLINE;
    const interrupted = this.#cancelled || handler?.cancelled || [this.timeoutMs, handler?.timeoutMs].some(hasPassed);
    return interrupted ? { ...this.#times, afterMs } : null;
  }

  #elapsedMs(): number {
    return Math.round(now() - this.#began);
  }

  #pass(desc: DescMessage, object: unknown): SeenMessage {
    const snapshot = snapshotMessage(desc, object, this.registry);
    learnFromMessage(desc, snapshot, this.registry, this.secrets);
    return { object, snapshot };
  }

  #metadata(headers: Headers): Metadata {
    const metadata = snapshotMetadata(headers);
    this.secrets.learnHeaders(metadata);
    return metadata;
  }

  #journal(): CallJournal {
    const last = this.handlerRuns.at(-1);
    if (last === undefined) return { ran: false };
    for (const request of last.requests) learnFromMessage(this.method.input, request, this.registry, this.secrets);
    const earlierRuns = this.handlerRuns.length - 1;
    return { ...structuredClone(last), ...(earlierRuns > 0 && { earlierRuns }) };
  }

  /** Names fields and not values, so that a mask on a value needs no second mask here. */
  #changes(what: string, desc: DescMessage, messages: SeenMessage[]): string[] {
    const fields = messages.flatMap(({ object, snapshot }) =>
      changedFields(snapshot, snapshotMessage(desc, object, this.registry)),
    );
    if (fields.length === 0) return [];
    return [`the caller's ${what} object changed after it was passed (${[...new Set(fields)].sort().join(", ")})`];
  }
}

function changedFields(before: Json, after: Json): string[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (!isObject(before) || !isObject(after)) return ["value"];
  return Object.keys({ ...before, ...after }).filter((key) => !isDeepStrictEqual(before[key], after[key]));
}
