// What the batches of one client and server know of each other, so that a hopeless pair is not tried over and over.
import type { Dispatcher } from "../../../session/scheduler/dispatcher.js";
import type { ServerProcess } from "../processes/server-process.js";
import type { AttemptNames } from "./attempt-names.js";

export class PairState {
  everStarted = false;
  everAnswered = false;
  everHung = false;
  failure: string | undefined;
  /** Ends the open calls of a batch, for each that is under way. */
  readonly active: Set<(message: string) => void> = new Set();

  /** `serverProcess` gives a process that can be asked to listen. In-process calls have none. */
  constructor(
    readonly dispatcher: Dispatcher,
    readonly serverProcess: (() => ServerProcess) | undefined,
    readonly names: AttemptNames,
  ) {}

  giveUp(message: string): void {
    this.failure ??= message;
    for (const abandon of this.active) abandon(this.failure);
  }
}
