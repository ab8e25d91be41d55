import type { Journal } from "../../../gen/rpcparity/v1/journal_pb.js";
import { Changes } from "../../../process/wait.js";

interface Waits {
  toOpenMs: number;
  /** For the final count of replies. 0 if nothing depends on it. */
  toCountMs: number;
  toCloseMs: number;
}

/** Until then the journal may be the one from the handler's start, however many replies have followed. */
export function hasFinalCount({ cancelled, closed }: Journal): boolean {
  return cancelled || closed;
}

/** The journals of one server, from when they arrive until their runs take them. */
export class Journals {
  private readonly latest = new Map<string, Journal>();
  private readonly watchers = new Map<string, Changes>();

  add(journal: Journal): void {
    this.latest.set(journal.attempt, journal);
    this.watchers.get(journal.attempt)?.notify();
  }

  /** The journal once it has closed, or as it stands when the wait is over. Null if no handler started. */
  async take(attempt: string, waits: Waits): Promise<Journal | null> {
    if (!this.latest.has(attempt)) await this.until(attempt, waits.toOpenMs, () => true);
    const opened = this.latest.get(attempt);
    if (waits.toCountMs && opened && !hasFinalCount(opened)) await this.until(attempt, waits.toCountMs, hasFinalCount);
    if (this.latest.get(attempt)?.closed === false) await this.until(attempt, waits.toCloseMs, ({ closed }) => closed);
    const journal = this.latest.get(attempt) ?? null;
    this.latest.delete(attempt);
    return journal;
  }

  private async until(attempt: string, ms: number, holds: (journal: Journal) => boolean): Promise<void> {
    const reached = (): boolean => this.latest.has(attempt) && holds(this.latest.get(attempt) as Journal);
    await this.watchers.getOrInsert(attempt, new Changes()).until(reached, ms);
    // Timers run before input is read, so a busy runner may have the frame waiting in its pipe.
    await new Promise(setImmediate);
    this.watchers.delete(attempt);
  }
}
