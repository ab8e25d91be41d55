// Feeds one client implementation: its queue, its processes, and what to do when they hang or die.
import type { Launch } from "../../process/child.js";
import { ClientProcess } from "../../subjects/programs/processes/client-process.js";
import type { DriveOptions } from "../play-options.js";
import { type Diagnosis, diagnose } from "./hangs.js";
import { IdleMeter } from "./idle-meter.js";
import type { Job } from "./job.js";
import { JobQueue } from "./job-queue.js";

const TICK_MS = 25;
const TICKS_PER_GROWTH = 6;
/** One that makes calls side by side may be full for just a moment, and a copy would then only cost time. */
const CHECKS_FOR_A_CONCURRENT_CLIENT = 2;
const DEFAULT_MAX_COPIES = 12;
/** Time lost to a blocked queue, past which the run is given up and not dragged on. */
const STALL_BUDGET_MS = 22_000;

export class ClientLane {
  /** Set once the client is beyond use. */
  failure: string | undefined;
  /** The most calls in flight. */
  limit: number = Number.POSITIVE_INFINITY;
  private readonly queue = new JobQueue();
  /** The first is the client itself, and any others are extra copies. */
  private processes: ClientProcess[];
  private readonly timer = setInterval(() => this.tick(), TICK_MS);
  private readonly idle = new IdleMeter();
  private maxCopies: number;
  private ticks = 0;
  private heldChecks = 0;
  private stalledMs = 0;

  constructor(
    private readonly launch: Launch,
    private readonly concurrent: boolean,
    private readonly options: DriveOptions,
  ) {
    this.maxCopies = concurrent ? 1 : (options.clientProcesses ?? DEFAULT_MAX_COPIES);
    this.processes = [this.spawn()];
  }

  /** So much time has gone on hangs that whoever causes the next should be given up. */
  get isOutOfPatience(): boolean {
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
    const sent = this.processes.flatMap((client) =>
      client.withdraw([...client.pending.values()].filter(({ job }) => unwanted(job))),
    );
    for (const job of sent) job.end({ kind: "errored", message, unsent: false });
    for (const job of unsent) job.end({ kind: "errored", message, unsent: true });
  }

  /** Returns what went wrong with the client, if anything did. */
  async close(): Promise<string[]> {
    clearInterval(this.timer);
    const ending = this.processes;
    this.processes = [];
    const complaints = await Promise.all(ending.map((client) => client.finish()));
    return [this.failure, ...complaints].filter((message) => message !== undefined);
  }

  private spawn(): ClientProcess {
    const listener = { freed: () => this.feed(), broke: this.broke.bind(this) };
    return new ClientProcess(this.launch, this.concurrent, listener, this.options);
  }

  private feed(): void {
    if (this.failure) this.abandon(() => true, this.failure);
    let allowed = this.limit - this.processes.reduce((sum, { pending }) => sum + pending.size, 0);
    for (const client of this.processes) {
      // A copy that is still starting would sit on calls that a running one could make.
      const starting = !client.hasAnswered && client !== this.processes[0];
      while (allowed > 0 && client.room > 0 && !(starting && client.pending.size > 0)) {
        const job = this.queue.take();
        if (!job) return;
        client.send(job);
        allowed--;
      }
    }
  }

  private tick(): void {
    const now = performance.now();
    for (const client of this.processes) client.discountSleepers(now);
    if (++this.ticks % TICKS_PER_GROWTH === 0) {
      // Timers run before input is read, so look again once any answers in the pipe are in.
      if (!this.options.patient) setImmediate(() => this.lookForHangs());
      this.grow();
    }
    this.feed();
  }

  /** A client that waits out one call at a time leaves the machine idle, and more copies of it cost nothing. */
  private grow(): void {
    if (this.processes.length >= this.maxCopies) return;
    const held =
      this.idle.hasSpareTime() &&
      this.queue.size > 0 &&
      this.processes.every((client) => client.hasAnswered && client.room <= 0) &&
      this.processes.some((client) => client.isBlockedBySleep);
    this.heldChecks = held ? this.heldChecks + 1 : 0;
    if (this.heldChecks < (this.processes[0]?.overtakes ? CHECKS_FOR_A_CONCURRENT_CLIENT : 1)) return;
    const wanted = Math.min(this.maxCopies, this.processes.length + 2);
    while (this.processes.length < wanted) this.processes.push(this.spawn());
  }

  private lookForHangs(): void {
    const now = performance.now();
    for (const client of this.processes) {
      const diagnosis = diagnose(client, now, this.stalledMs > 0);
      if (diagnosis?.kind === "mute") client.giveUp(diagnosis.silentMs);
      else if (diagnosis) this.endHung(client, diagnosis, now);
    }
  }

  private endHung(client: ClientProcess, { calls, stuck, silentMs }: Diagnosis & { kind: "hung" }, now: number): void {
    this.stalledMs += silentMs;
    client.quietSince = now;
    client.withdraw(calls);
    if (stuck) {
      this.processes[this.processes.indexOf(client)] = this.spawn();
      this.retire(client);
    }
    for (const { job, sentAt } of calls) job.end({ kind: "hung", waitedMs: now - sentAt, lastLog: client.lastLog });
  }

  /** Kills a process and puts its open calls back in the queue. */
  private retire(client: ClientProcess): void {
    this.queue.add(client.withdraw([...client.pending.values()]));
    void client.kill();
  }

  private broke(client: ClientProcess, message: string): void {
    const position = this.processes.indexOf(client);
    if (position === 0) {
      this.failure = message;
    } else if (position > 0) {
      // Copies may get in each other's way, say over a file or a port. A fault of its own will show again in the first.
      this.maxCopies = 1;
      for (const copy of this.processes.splice(1)) this.retire(copy);
    }
    this.feed();
  }
}
