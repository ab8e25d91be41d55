import { isDeepStrictEqual } from "node:util";
import type { DescMessage, DescMethod, Registry } from "@bufbuild/protobuf";
import { ConnectError } from "@connectrpc/connect";
import { isObject } from "../judge/tree.js";
import type { Call, CallJournal, HandlerJournal, Json } from "../recording/observation.js";
import { snapshotError, snapshotMessage, snapshotMetadata } from "./snapshot.js";

/** A message as it was when it passed, beside the object itself, which the other side may still hold. */
interface Passed {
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

  readonly #requests: Passed[] = [];
  readonly #replies: Passed[] = [];
  readonly #seen: Pick<Call, "headers" | "trailers" | "error"> = { headers: [], trailers: [] };

  constructor(
    readonly method: DescMethod,
    readonly step: string | undefined,
    readonly registry: Registry,
  ) {}

  sent(object: unknown): void {
    this.#requests.push({ object, snapshot: snapshotMessage(this.method.input, object, this.registry) });
  }

  opened(headers: Headers): void {
    this.#seen.headers = snapshotMetadata(headers);
  }

  received(object: unknown): void {
    this.#replies.push({ object, snapshot: snapshotMessage(this.method.output, object, this.registry) });
  }

  ended(trailers: Headers): void {
    if (this.#seen.error) return;
    this.#seen.trailers = snapshotMetadata(trailers);
    this.state = "answered";
  }

  failed(reason: unknown): void {
    if (this.#seen.error) return;
    const error = snapshotError(reason, this.registry);
    this.#seen.error = error;
    if (reason instanceof ConnectError) this.#seen.trailers = snapshotMetadata(reason.metadata);
    this.state = error.code === "canceled" || error.code === "deadline_exceeded" ? "interrupted" : "answered";
  }

  cancelled(): void {
    if (this.state === "abandoned") this.state = "interrupted";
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
      ...(mutated.length > 0 && { mutated: mutated.join("; ") }),
      ...(journaled && this.journalCounts && { journal: this.#journal() }),
    };
  }

  #journal(): CallJournal {
    const last = this.handlerRuns.at(-1);
    if (last === undefined) return { ran: false };
    const earlierRuns = this.handlerRuns.length - 1;
    return { ...structuredClone(last), ...(earlierRuns > 0 && { earlierRuns }) };
  }

  /** Names fields and not values, so that a mask on a value needs no second mask here. */
  #changes(what: string, desc: DescMessage, messages: Passed[]): string[] {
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
