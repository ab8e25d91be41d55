import { isDelayed, type Job } from "./job.js";

/** Every fourth job is a quick one, whose answer shows that the delayed ones before it have been begun. */
const DELAYED_IN_A_ROW = 3;

/** Hands out the longest waits first, so that they overlap with the rest of the work. */
export class JobQueue {
  /** Both are taken from the end. */
  private delayed: Job[] = [];
  private quick: Job[] = [];
  private turn = 0;

  get size(): number {
    return this.delayed.length + this.quick.length;
  }

  add(jobs: Job[]): void {
    this.delayed = [...jobs.filter(isDelayed).reverse(), ...this.delayed].sort((a, b) => a.scriptedMs - b.scriptedMs);
    this.quick = [...jobs.filter((job) => !isDelayed(job)).reverse(), ...this.quick];
  }

  /** Ahead of every other quick job. */
  addFirst(job: Job): void {
    this.quick.push(job);
    this.turn = 0;
  }

  take(): Job | undefined {
    const quickTurn = this.turn++ % (DELAYED_IN_A_ROW + 1) === 0;
    return quickTurn ? (this.quick.pop() ?? this.delayed.pop()) : (this.delayed.pop() ?? this.quick.pop());
  }

  remove(unwanted: (job: Job) => boolean): Job[] {
    const removed = [...this.delayed, ...this.quick].filter(unwanted);
    this.delayed = this.delayed.filter((job) => !unwanted(job));
    this.quick = this.quick.filter((job) => !unwanted(job));
    return removed;
  }
}
