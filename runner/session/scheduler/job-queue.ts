import { isSleeper, type Job } from "./job.js";

/** Every fourth job is a quick one, whose answer shows that the sleepers before it have been begun. */
const SLEEPERS_IN_A_ROW = 3;

/** Hands out the longest waits first, so that they overlap with the rest of the work. */
export class JobQueue {
  /** Both are taken from the end. */
  private sleepers: Job[] = [];
  private quick: Job[] = [];
  private turn = 0;

  get size(): number {
    return this.sleepers.length + this.quick.length;
  }

  add(jobs: Job[]): void {
    this.sleepers = [...jobs.filter(isSleeper).reverse(), ...this.sleepers].sort((a, b) => a.scriptedMs - b.scriptedMs);
    this.quick = [...jobs.filter((job) => !isSleeper(job)).reverse(), ...this.quick];
  }

  /** Ahead of every other quick job. */
  addFirst(job: Job): void {
    this.quick.push(job);
    this.turn = 0;
  }

  take(): Job | undefined {
    const quickTurn = this.turn++ % (SLEEPERS_IN_A_ROW + 1) === 0;
    return quickTurn ? (this.quick.pop() ?? this.sleepers.pop()) : (this.sleepers.pop() ?? this.quick.pop());
  }

  remove(unwanted: (job: Job) => boolean): Job[] {
    const removed = [...this.sleepers, ...this.quick].filter(unwanted);
    this.sleepers = this.sleepers.filter((job) => !unwanted(job));
    this.quick = this.quick.filter((job) => !unwanted(job));
    return removed;
  }
}
