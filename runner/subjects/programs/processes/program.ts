// A child process that speaks in frames.
import { type DescMessage, fromBinary, type MessageShape } from "@bufbuild/protobuf";
import { FrameDecoder, FrameError } from "../../../contract/frames.js";
import { Child, type Launch } from "../../../process/child.js";
import type { PlayOptions } from "../../../session/play-options.js";

export const MIB: number = 1024 * 1024;
const STDERR_LIMIT_MIB = 32;

export class Program {
  readonly child: Child;
  readonly decoder: FrameDecoder;
  /** Settles with a message if the process breaks the contract or dies. It has ended by then. */
  readonly failure: Promise<string>;
  private readonly fail: (message: string) => void;
  /** The runner is ending the process, so its exit is no surprise. */
  private released = false;
  private broken = false;
  private listening = true;

  /** `onFrame` may throw a FrameError. */
  constructor(
    launch: Launch,
    maxFrameBytes: number,
    private readonly onFrame: (bytes: Buffer) => void,
    { compat, echoStderr }: PlayOptions,
  ) {
    ({ promise: this.failure, resolve: this.fail } = Promise.withResolvers<string>());
    this.child = new Child(launch);
    this.decoder = new FrameDecoder(maxFrameBytes);
    this.child.stdout.on("data", (chunk: Buffer) => this.guard(() => this.read(chunk)));
    void this.child.exited.then(({ description }) => {
      const cut = this.listening && this.decoder.progress;
      if (!this.released) this.break(cut ? `wrote only ${cut}, then ${description}` : description);
    });
    let written = 0;
    this.child.stderr.on("data", (text: string) => {
      written += text.length;
      if (written > STDERR_LIMIT_MIB * MIB && !compat) this.break(`flooded stderr with over ${STDERR_LIMIT_MIB} MiB`);
    });
    echoStderr?.(launch.label, this.child.stderr);
  }

  /** Whatever it writes from now on is read and dropped. */
  stopListening(): void {
    this.listening = false;
  }

  /** From now on the process may end. Returns false if it is broken already. */
  release(): boolean {
    this.released = true;
    return !this.broken;
  }

  /** Gives the process up for what it did. */
  break(what: string): void {
    if (this.broken) return;
    this.broken = true;
    this.listening = false;
    // The message waits for the kill, as stderr may be behind stdout.
    void this.child.kill().then(() => this.fail(this.child.report(what)));
  }

  private read(chunk: Buffer): void {
    if (!this.listening) return;
    for (const frame of this.decoder.push(chunk)) {
      this.onFrame(frame);
      if (!this.listening) return;
    }
  }

  private guard(action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!(error instanceof FrameError)) throw error;
      this.break(error.message);
    }
  }
}

export function decodeFrame<Desc extends DescMessage>(schema: Desc, bytes: Buffer): MessageShape<Desc> {
  try {
    return fromBinary(schema, bytes);
  } catch (error) {
    throw new FrameError(`wrote a frame that is not a ${schema.name} (${(error as Error).message})`);
  }
}
