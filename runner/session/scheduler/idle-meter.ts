import { availableParallelism, cpus } from "node:os";

/** Says whether the machine has had processor time to spare since it was last asked. */
export class IdleMeter {
  private last = sample();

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
