// One client program, and the calls that it has been given and has not answered.
import { FrameError } from "../../../contract/frames.js";
import { ClientCompatResponseSchema } from "../../../gen/connectrpc/conformance/v1/client_compat_pb.js";
import { quote } from "../../../input/input-error.js";
import type { Launch } from "../../../process/child.js";
import { within } from "../../../process/within.js";
import type { DriveOptions } from "../../../session/play-options.js";
import { isSleeper, type Job } from "../../../session/scheduler/job.js";
import { decodeFrame, MIB, Program } from "./program.js";

export interface ClientListener {
  /** It has room for more. */
  freed(): void;
  broke(client: ClientProcess, message: string): void;
}

export interface Pending {
  job: Job;
  name: string;
  sentAt: number;
  /** The client is known to have taken it up: it has answered a later one, or it takes everything up at once. */
  begun: boolean;
}

/** A serial client gains nothing from a long queue, and what is in its queue cannot go to another copy. */
const SERIAL_WINDOW = 6;
const CONCURRENT_WINDOW = 32;
/** By then a sleeper has got through its work, and is only waiting. */
const SETTLED_MS = 40;
const LEFT_BEHIND_MS = 1000;
const EXIT_LIMIT_MS = 20_000;

export class ClientProcess {
  /** In the order sent. */
  readonly pending: Map<string, Pending> = new Map();
  /** When it last answered or, if later, was last given work after having none. */
  quietSince = 0;
  hasAnswered = false;
  /** It is known to make calls side by side. */
  overtakes: boolean;
  private readonly program: Program;
  /** The pending calls that count against the window. */
  private readonly busy = new Set<Pending>();
  private readonly answered = new Set<string>();
  private readonly abandoned = new Set<string>();

  constructor(
    launch: Launch,
    readonly declaredConcurrent: boolean,
    private readonly listener: ClientListener,
    private readonly options: DriveOptions,
  ) {
    this.overtakes = declaredConcurrent;
    this.program = new Program(launch, 16 * MIB, (bytes) => this.receive(bytes), options);
    void this.program.failure.then((message) => listener.broke(this, message));
  }

  get lastLog(): string | undefined {
    return this.program.child.lastLog;
  }

  get room(): number {
    return (this.overtakes ? CONCURRENT_WINDOW : SERIAL_WINDOW) - this.busy.size;
  }

  /** It has no room, and what it is doing is waiting. */
  get isBlockedBySleep(): boolean {
    return this.room <= 0 && [...this.pending.values()].some(({ job }) => isSleeper(job));
  }

  send(job: Job): void {
    const { name, frame } = job.nextAttempt();
    const entry = { job, name, sentAt: performance.now(), begun: this.declaredConcurrent };
    if (this.pending.size === 0) this.quietSince = entry.sentAt;
    this.pending.set(name, entry);
    this.busy.add(entry);
    const { stdin } = this.program.child;
    if (stdin.writableCorked === 0) {
      stdin.cork();
      process.nextTick(() => stdin.uncork());
    }
    stdin.write(frame);
    this.options.log?.call?.("sent", name);
  }

  /** Stops counting the sleepers that the client has certainly begun. */
  discountSleepers(now: number): void {
    for (const entry of this.busy) {
      if (entry.begun && isSleeper(entry.job) && now - entry.sentAt > SETTLED_MS) this.busy.delete(entry);
    }
  }

  /** Takes calls back. A late answer to one of them is no fault. */
  withdraw(entries: Pending[]): Job[] {
    for (const entry of entries) {
      this.pending.delete(entry.name);
      this.busy.delete(entry);
      this.abandoned.add(entry.name);
    }
    return entries.map(({ job }) => job);
  }

  /** Gives the process up for its silence. */
  giveUp(silentMs: number): void {
    const got = this.program.decoder.progress;
    const what = got ? `wrote only ${got}, then nothing` : "answered no call";
    this.program.break(
      `${what} for ${Math.round(silentMs / 1000)} s; check that it flushes stdout, and that the server replies`,
    );
  }

  async kill(): Promise<void> {
    this.program.release();
    this.program.stopListening();
    await this.program.child.kill();
  }

  /** Closes stdin, and returns a message if the client does not then exit as it should. */
  async finish(): Promise<string | undefined> {
    if (!this.program.release()) return this.program.failure;
    // With calls still open it would be right to wait for them.
    if (this.abandoned.size > 0) return this.kill().then(() => undefined);
    const { child, decoder } = this.program;
    child.stdin.end();
    const exit = await within(this.options.patient ? Number.POSITIVE_INFINITY : EXIT_LIMIT_MS, child.exited);
    if (!exit) {
      const { clean, description } = await child.stop();
      return child.report(
        `did not exit within ${EXIT_LIMIT_MS / 1000} s of the end of its stdin${clean ? "" : `, then ${description}`}`,
      );
    }
    if (!this.program.release()) return this.program.failure;
    if (decoder.progress) return child.report(`wrote only ${decoder.progress}, then ${exit.description}`);
    return exit.clean ? undefined : child.report(`${exit.description} after its last answer`);
  }

  private receive(bytes: Buffer): void {
    const response = decodeFrame(ClientCompatResponseSchema, bytes);
    const name = response.testName;
    const entry = this.pending.get(name);
    if (!entry) {
      if (this.abandoned.delete(name)) return;
      throw new FrameError(
        this.answered.has(name)
          ? `answered twice for ${JSON.stringify(name)}`
          : `answered for the unknown case ${quote(name)}`,
      );
    }
    this.noteOvertaken(entry);
    this.pending.delete(name);
    this.busy.delete(entry);
    this.answered.add(name);
    this.hasAnswered = true;
    this.quietSince = performance.now();
    this.options.log?.call?.("answered", name);
    entry.job.end({ kind: "answered", attempt: name, response });
    this.listener.freed();
  }

  private noteOvertaken(answered: Pending): void {
    if (!this.busy.has(answered)) return;
    for (const entry of this.busy) {
      if (entry === answered) return;
      entry.begun = true;
      this.overtakes = true;
      // A call that is left far behind is waiting or stuck, and is no load either way.
      if (isSleeper(entry.job) || answered.sentAt - entry.sentAt > LEFT_BEHIND_MS) this.busy.delete(entry);
    }
  }
}
