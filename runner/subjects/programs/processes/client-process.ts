// One client program: its frames, and the names of the calls that it may answer.
import { FrameError } from "../../../contract/frames.js";
import { ClientCompatResponseSchema } from "../../../gen/connectrpc/conformance/v1/client_compat_pb.js";
import { quote } from "../../../input/input-error.js";
import type { Launch } from "../../../process/child.js";
import { within } from "../../../process/wait.js";
import type { PlayOptions } from "../../../session/play-options.js";
import type { Client, ClientListener } from "../../../session/scheduler/worker.js";
import { decodeFrame, MIB, Program } from "./program.js";

const EXIT_LIMIT_MS = 20_000;

export class ClientProcess implements Client {
  private readonly program: Program;
  /** For each call that it has been sent: whether it has answered. */
  private readonly answered = new Map<string, boolean>();
  private readonly abandoned = new Set<string>();

  constructor(
    launch: Launch,
    private readonly listener: ClientListener,
    private readonly options: PlayOptions,
  ) {
    this.program = new Program(launch, 16 * MIB, (bytes) => this.receive(bytes), options);
    void this.program.failure.then(listener.failed);
  }

  get lastLog(): string | undefined {
    return this.program.child.lastLog;
  }

  send(name: string, frame: Buffer): void {
    this.answered.set(name, false);
    const { stdin } = this.program.child;
    if (stdin.writableCorked === 0) {
      stdin.cork();
      process.nextTick(() => stdin.uncork());
    }
    stdin.write(frame);
    this.options.log?.call?.("sent", name);
  }

  withdraw(name: string): void {
    this.answered.delete(name);
    this.abandoned.add(name);
  }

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

  async finish(): Promise<string | undefined> {
    if (!this.program.release()) return this.program.failure;
    // With calls still open it would be right to wait for them.
    if (this.abandoned.size > 0) return this.kill().then(() => undefined);
    const { child, decoder } = this.program;
    child.stdin.end();
    const exit = await within(this.options.noTimeLimits ? Number.POSITIVE_INFINITY : EXIT_LIMIT_MS, child.exited);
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
    if (this.abandoned.delete(name)) return;
    const answered = this.answered.get(name);
    if (answered) throw new FrameError(`answered twice for ${JSON.stringify(name)}`);
    if (answered === undefined) throw new FrameError(`answered for the unknown case ${quote(name)}`);
    this.answered.set(name, true);
    this.options.log?.call?.("answered", name);
    this.listener.answered(name, response);
  }
}
