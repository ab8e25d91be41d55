import { LONGEST_TIMER_MS } from "../contract/constants.js";

export function startTimer(ms: number, action: () => void): NodeJS.Timeout {
  return setTimeout(action, Math.min(ms, LONGEST_TIMER_MS));
}

/** Something that happens once and ends every wait. It costs far less than an AbortSignal. */
export class Latch {
  tripped = false;
  private readonly waiting = new Set<() => void>();

  trip(): void {
    this.tripped = true;
    for (const wake of this.waiting) wake();
  }

  /** Resolves when `start` calls back, or sooner if the latch trips. */
  until(start: (done: () => void) => void): Promise<void> {
    return new Promise((resolve) => {
      if (this.tripped) return resolve();
      const wake = (): void => {
        this.waiting.delete(wake);
        resolve();
      };
      this.waiting.add(wake);
      start(wake);
    });
  }

  race(work: Promise<void>): Promise<void> {
    return Promise.race([work, this.until((done) => work.then(done, done))]);
  }

  async sleep(ms: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await this.until((done) => {
      timer = startTimer(ms, done);
    });
    clearTimeout(timer);
  }
}
