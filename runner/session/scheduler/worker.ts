// One client process as the scheduler sees it: the calls that it has open, and how many more it can take.
import { type Answer, isDelayed, type Job } from "./job.js";

/** What the scheduler can do to a client process. */
export interface Client {
  readonly lastLog: string | undefined;
  send(name: string, frame: Buffer): void;
  /** A late answer to this call is no fault. */
  withdraw(name: string): void;
  /** It has been silent for too long. It reports that as it would any other failure. */
  giveUp(silentMs: number): void;
  kill(): Promise<void>;
  /** Lets it exit, and gives a message if it does not do so as it should. */
  finish(): Promise<string | undefined>;
}

export interface ClientListener {
  answered(name: string, answer: Answer): void;
  failed(message: string): void;
}

export interface Pending {
  job: Job;
  name: string;
  sentAt: number;
  /** The client is known to have taken it up: it has answered a later one, or it takes everything up at once. */
  begun: boolean;
}

/** A serial client gains nothing from a long queue, and what is in its queue cannot go to another copy. */
const SERIAL_WINDOW = 6;
const CONCURRENT_WINDOW = 32;
/** By then a delayed call has got through its work, and is only waiting. */
const SETTLED_MS = 40;
const LEFT_BEHIND_MS = 1000;

export class Worker {
  /** In the order sent. */
  readonly pending: Map<string, Pending> = new Map();
  /** When it last answered or, if later, was last given work after having none. */
  quietSince = 0;
  hasAnswered = false;
  /** It is known to make calls side by side. */
  overtakes: boolean;
  /** The pending calls that count against the window. */
  private readonly busy = new Set<Pending>();

  constructor(
    readonly client: Client,
    readonly declaredConcurrent: boolean,
  ) {
    this.overtakes = declaredConcurrent;
  }

  get room(): number {
    return (this.overtakes ? CONCURRENT_WINDOW : SERIAL_WINDOW) - this.busy.size;
  }

  /** It has no room, and what it is doing is waiting. */
  get isBlockedByDelay(): boolean {
    return this.room <= 0 && this.pending.values().some(({ job }) => isDelayed(job));
  }

  send(job: Job, now: number): void {
    const { name, frame } = job.nextAttempt();
    const entry = { job, name, sentAt: now, begun: this.declaredConcurrent };
    if (this.pending.size === 0) this.quietSince = now;
    this.pending.set(name, entry);
    this.busy.add(entry);
    this.client.send(name, frame);
  }

  answered(name: string, response: Answer, now: number): void {
    const entry = this.pending.get(name) as Pending;
    this.noteOvertaken(entry);
    this.forget(entry);
    this.hasAnswered = true;
    this.quietSince = now;
    entry.job.end({ kind: "answered", attempt: name, response });
  }

  /** Stops counting the delayed calls that the client has certainly begun. */
  discountDelayed(now: number): void {
    for (const entry of this.busy) {
      if (entry.begun && isDelayed(entry.job) && now - entry.sentAt > SETTLED_MS) this.busy.delete(entry);
    }
  }

  /** Takes calls back. */
  withdraw(entries: Pending[]): Job[] {
    for (const entry of entries) {
      this.forget(entry);
      this.client.withdraw(entry.name);
    }
    return entries.map(({ job }) => job);
  }

  private forget(entry: Pending): void {
    this.pending.delete(entry.name);
    this.busy.delete(entry);
  }

  private noteOvertaken(answered: Pending): void {
    if (!this.busy.has(answered)) return;
    for (const entry of this.busy) {
      if (entry === answered) return;
      entry.begun = true;
      this.overtakes = true;
      // A call that is left far behind is waiting or stuck, and is no load either way.
      if (isDelayed(entry.job) || answered.sentAt - entry.sentAt > LEFT_BEHIND_MS) this.busy.delete(entry);
    }
  }
}
