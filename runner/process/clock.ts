// Time and processor load, for code that is tested on a clock of its own.
import { availableParallelism, cpus } from "node:os";

export class Clock {
  private last = sample();

  now(): number {
    return performance.now();
  }

  /** Gives the function that ends it. */
  every(ms: number, action: () => void): () => void {
    const timer = setInterval(action, ms);
    return () => clearInterval(timer);
  }

  /** Timers run before input is read. This runs once what is waiting in the pipes is in. */
  afterInput(action: () => void): void {
    setImmediate(action);
  }

  /** Whether the machine has had processor time to spare since it was last asked. */
  hasSpareTime(): boolean {
    const [before, now] = [this.last, sample()];
    this.last = now;
    const idleCores = (now.idleMs - before.idleMs) / (now.at - before.at);
    return idleCores > Math.min(0.5, availableParallelism() / 4);
  }
}

function sample(): { at: number; idleMs: number } {
  return { at: performance.now(), idleMs: cpus().reduce((sum, { times }) => sum + times.idle, 0) };
}
