// Hands jobs to the processes of one client program, and decides what to do when they fall behind, hang or die.
import { type Stall, stallOf } from "./hangs.js";
import type { Job } from "./job.js";
import { JobQueue } from "./job-queue.js";
import { type Client, type ClientListener, Worker } from "./worker.js";

/** All that the scheduler knows of time and of the machine's load. */
export interface SchedulerClock {
  now(): number;
  every(ms: number, action: () => void): () => void;
  afterInput(action: () => void): void;
  hasSpareTime(): boolean;
}

interface DispatchOptions {
  clientProcesses?: number;
  noTimeLimits?: boolean;
  /** The client says that a call that hangs holds up no other. */
  concurrent: boolean;
}

const TICK_MS = 25;
const TICKS_PER_GROWTH = 6;
/** One that makes calls side by side may be full for just a moment, and a copy would then only cost time. */
const CHECKS_FOR_A_CONCURRENT_CLIENT = 2;
const DEFAULT_MAX_COPIES = 12;
/** Time lost to a blocked queue, past which the run is given up and not dragged on. */
const STALL_BUDGET_MS = 22_000;

export class Dispatcher {
  /** Set once the client is beyond use. */
  failure: string | undefined;
  /** The most calls in flight. */
  limit: number = Number.POSITIVE_INFINITY;
  private readonly queue = new JobQueue();
  /** The first is the client itself, and any others are extra copies. */
  private workers: Worker[];
  private readonly stopTicking: () => void;
  private maxCopies: number;
  private ticks = 0;
  private heldChecks = 0;
  private stalledMs = 0;

  constructor(
    private readonly startClient: (listener: ClientListener) => Client,
    private readonly clock: SchedulerClock,
    private readonly options: DispatchOptions,
  ) {
    this.maxCopies = options.concurrent ? 1 : (options.clientProcesses ?? DEFAULT_MAX_COPIES);
    this.workers = [this.spawn()];
    this.stopTicking = clock.every(TICK_MS, () => this.tick());
  }

  /** So much time has gone on hangs that whoever causes the next should be given up. */
  get hasStalledTooLong(): boolean {
    return this.stalledMs > STALL_BUDGET_MS;
  }

  submit(jobs: Job[]): void {
    this.queue.add(jobs);
    this.feed();
  }

  submitFirst(job: Job): void {
    this.queue.addFirst(job);
    this.feed();
  }

  /** Ends the jobs that `unwanted` picks, whether queued or sent. */
  abandon(unwanted: (job: Job) => boolean, message: string): void {
    const unsent = this.queue.remove(unwanted);
    const sent = this.workers.flatMap((worker) =>
      worker.withdraw([...worker.pending.values()].filter(({ job }) => unwanted(job))),
    );
    for (const job of sent) job.end({ kind: "errored", message, unsent: false });
    for (const job of unsent) job.end({ kind: "errored", message, unsent: true });
  }

  /** Returns what went wrong with the client, if anything did. */
  async close(): Promise<string[]> {
    this.stopTicking();
    const ending = this.workers;
    this.workers = [];
    const complaints = await Promise.all(ending.map(({ client }) => client.finish()));
    return [this.failure, ...complaints].filter((message) => message !== undefined);
  }

  private spawn(): Worker {
    const client = this.startClient({
      answered: (name, answer) => {
        worker.answered(name, answer, this.clock.now());
        this.feed();
      },
      failed: (message) => this.failed(worker, message),
    });
    const worker: Worker = new Worker(client, this.options.concurrent);
    return worker;
  }

  private feed(): void {
    if (this.failure) this.abandon(() => true, this.failure);
    let allowed = this.limit - this.workers.reduce((sum, { pending }) => sum + pending.size, 0);
    for (const worker of this.workers) {
      // A copy that is still starting would sit on calls that a running one could make.
      const starting = !worker.hasAnswered && worker !== this.workers[0];
      while (allowed > 0 && worker.room > 0 && !(starting && worker.pending.size > 0)) {
        const job = this.queue.take();
        if (!job) return;
        worker.send(job, this.clock.now());
        allowed--;
      }
    }
  }

  private tick(): void {
    const now = this.clock.now();
    for (const worker of this.workers) worker.discountDelayed(now);
    if (++this.ticks % TICKS_PER_GROWTH === 0) {
      if (!this.options.noTimeLimits) this.clock.afterInput(() => this.lookForHangs());
      this.grow();
    }
    this.feed();
  }

  /** A client that waits out one call at a time leaves the machine idle, and more copies of it cost nothing. */
  private grow(): void {
    if (this.workers.length >= this.maxCopies) return;
    const held =
      this.clock.hasSpareTime() &&
      this.queue.size > 0 &&
      this.workers.every((worker) => worker.hasAnswered && worker.room <= 0) &&
      this.workers.some((worker) => worker.isBlockedByDelay);
    this.heldChecks = held ? this.heldChecks + 1 : 0;
    if (this.heldChecks < (this.workers[0]?.overtakes ? CHECKS_FOR_A_CONCURRENT_CLIENT : 1)) return;
    const wanted = Math.min(this.maxCopies, this.workers.length + 2);
    while (this.workers.length < wanted) this.workers.push(this.spawn());
  }

  private lookForHangs(): void {
    const now = this.clock.now();
    for (const worker of this.workers) {
      const stall = stallOf(worker, now, this.stalledMs > 0);
      if (stall?.kind === "mute") worker.client.giveUp(stall.silentMs);
      else if (stall) this.endHung(worker, stall, now);
    }
  }

  private endHung(worker: Worker, { calls, stuck, silentMs }: Stall & { kind: "hung" }, now: number): void {
    this.stalledMs += silentMs;
    worker.quietSince = now;
    worker.withdraw(calls);
    if (stuck) {
      this.workers[this.workers.indexOf(worker)] = this.spawn();
      this.retire(worker);
    }
    for (const { job, sentAt } of calls)
      job.end({ kind: "hung", waitedMs: now - sentAt, lastLog: worker.client.lastLog });
  }

  /** Kills a process and puts its open calls back in the queue. */
  private retire(worker: Worker): void {
    this.queue.add(worker.withdraw([...worker.pending.values()]));
    void worker.client.kill();
  }

  private failed(worker: Worker, message: string): void {
    const position = this.workers.indexOf(worker);
    if (position === 0) {
      this.failure = message;
    } else if (position > 0) {
      // Copies may get in each other's way, say over a file or a port. A fault of its own will show again in the first.
      this.maxCopies = 1;
      for (const copy of this.workers.splice(1)) this.retire(copy);
    }
    this.feed();
  }
}
