import { create } from "@bufbuild/protobuf";
import type { Any } from "@bufbuild/protobuf/wkt";
import { ATTEMPT_HEADER, REPEAT_HEADER } from "../../../runner/contract/constants.js";
import { RestMeter } from "../../../runner/contract/running-time.js";
import { type InputEnd, type Journal, JournalSchema, RestSchema } from "../../../runner/gen/rpcparity/v1/journal_pb.js";
import type { JournalSink } from "../../../runner/program/server-program.js";
import { firstValue, type HeaderList } from "./header-list.js";

/** Notes what one handler sees, from its start to its end. */
export class JournalKeeper {
  private readonly journal: Journal;
  private readonly rests: RestMeter | undefined;

  constructor(
    requestHeaders: HeaderList,
    timeoutMs: bigint | undefined,
    private readonly sink: JournalSink | undefined,
  ) {
    const attempt = firstValue(requestHeaders, ATTEMPT_HEADER);
    this.journal = create(JournalSchema, { attempt, requestHeaders, timeoutMs });
    this.rests = sink && firstValue(requestHeaders, REPEAT_HEADER) ? new RestMeter(this.journal) : undefined;
    this.sink?.(this.journal);
  }

  get requests(): readonly Any[] {
    return this.journal.requests;
  }

  read(request: Any): void {
    this.journal.requests.push(request);
  }

  inputEnded(how: InputEnd): void {
    this.journal.inputEnd = how;
    // A cancelled handler may never be resumed, and so never get to `close`.
    if (this.journal.cancelled) this.sink?.(this.journal);
  }

  replied(): void {
    if (!this.journal.cancelled) this.journal.responsesSent++;
  }

  cancelled(): void {
    // Libraries give the same sign when they tidy up after a finished call.
    if (this.journal.closed) return;
    this.journal.cancelled = true;
    this.noteRest();
    this.sink?.(this.journal);
  }

  close(): void {
    this.journal.closed = true;
    this.noteRest();
    this.sink?.(this.journal);
  }

  private noteRest(): void {
    if (this.rests) this.journal.longestRest = create(RestSchema, this.rests.stop());
  }
}

/** The journal of a call that the library answered without running a handler. */
export function skippedJournal(attempt: string): Journal {
  return create(JournalSchema, { attempt, closed: true, handlerSkipped: true });
}
