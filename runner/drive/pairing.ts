// What the batches of one client and server know of each other, so that a hopeless pair is not tried over and over.
import type { RunRecord } from "../recording/records.js";
import type { ClientLane } from "./client-lane.js";
import type { ServerProcess } from "./server-process.js";

export class Pairing {
  everStarted = false;
  everAnswered = false;
  everHung = false;
  failure: string | undefined;
  /** Ends the open calls of a batch, for each that is under way. */
  readonly active: Set<(message: string) => void> = new Set();
  private readonly attempts = new Map<string, number>();

  /** `serverProcess` gives a process that can be asked to listen. In-process calls have none. */
  constructor(
    readonly lane: ClientLane,
    readonly serverProcess: (() => ServerProcess) | undefined,
  ) {}

  hasSent({ name }: RunRecord): boolean {
    return this.attempts.has(name);
  }

  /** A name that no earlier attempt has had. */
  nameAttempt({ name }: RunRecord): string {
    const number = (this.attempts.get(name) ?? 0) + 1;
    this.attempts.set(name, number);
    return number === 1 ? name : `${name}#${number}`;
  }

  giveUp(message: string): void {
    this.failure ??= message;
    for (const abandon of this.active) abandon(this.failure);
  }
}
