// A program that is being checked. Its output is kept byte for byte, to tell how its framing is wrong.
import { FrameDecoder, FrameError } from "../contract/frames.js";
import { Child, type Exit, type Launch } from "../process/child.js";
import { Changes, within } from "../process/wait.js";
import { MIB } from "../subjects/programs/processes/program.js";
import { ContractFault } from "./contract-fault.js";

const MAX_KEPT_BYTES = 16 * MIB;
/** For the rest of a write whose start is already known to be wrong. */
const REST_MS = 200;

export class Probe {
  readonly child: Child;
  readonly frames: Buffer[] = [];
  readonly decoder: FrameDecoder = new FrameDecoder(MAX_KEPT_BYTES);
  /** Set once its output is no sequence of frames. */
  frameError: string | undefined;
  exit: Exit | undefined;
  private readonly chunks: Buffer[] = [];
  private readonly changes = new Changes();

  constructor(launch: Launch) {
    this.child = new Child(launch);
    let kept = 0;
    this.child.stdout.on("data", (chunk: Buffer) => {
      kept += chunk.length;
      if (kept <= MAX_KEPT_BYTES) this.take(chunk);
    });
    void this.child.exited.then((exit) => {
      this.exit = exit;
      this.changes.notify();
    });
  }

  get output(): Buffer {
    return Buffer.concat(this.chunks);
  }

  /** A fault of this program, with the end of its stderr. */
  fault(what: string, advice: string, mayBeTransport = false): ContractFault {
    return new ContractFault(this.child.report(what), advice, mayBeTransport);
  }

  /** Waits until it has written a frame, or never will. */
  async settle(limitMs: number): Promise<void> {
    await this.changes.until(() => Boolean(this.frames.length > 0 || this.frameError || this.exit), limitMs);
    if (this.frameError || this.frames[0]?.length === 0) await within(REST_MS, this.child.exited);
  }

  private take(chunk: Buffer): void {
    this.chunks.push(chunk);
    try {
      if (!this.frameError) this.frames.push(...this.decoder.push(chunk));
    } catch (error) {
      if (!(error instanceof FrameError)) throw error;
      this.frameError = error.message;
    }
    this.changes.notify();
  }
}
