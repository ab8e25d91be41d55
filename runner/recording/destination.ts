// The file that a recording is written to. An earlier file there outlives a run that has no result or cannot be written.
import {
  closeSync,
  fstatSync,
  ftruncateSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { InputError } from "../input/input-error.js";

export class Destination {
  private descriptor: number;
  /** The earlier file's path, and where the one of the two files is that is not at that path. */
  private swap: { target: string; draft: string; backup?: string } | undefined;

  constructor(private readonly path: string) {
    this.descriptor = this.guarded(() => {
      const earlier = statSync(path, { throwIfNoEntry: false });
      if (!earlier) return openSync(path, "w+");
      if (!earlier.isFile()) throw new Error("a recording is read back, so it needs a regular file");
      const target = realpathSync(path);
      this.swap = { target, draft: `${target}.${process.pid}.tmp` };
      process.on("exit", () => this.swap && rmSync(this.swap.backup ?? this.swap.draft, { force: true }));
      return openSync(this.swap.draft, "w+", earlier.mode);
    });
  }

  write(bytes: Buffer): void {
    this.guarded(() => writeFileSync(this.descriptor, bytes));
  }

  /** Puts what `writeAll` writes in place of all that was written. What was written goes even if that fails. */
  replace(writeAll: () => void): void {
    const current = this.swap?.backup ? this.swap.target : (this.swap?.draft ?? realpathSync(this.path));
    const next = `${current}.${process.pid}.next`;
    const old = this.descriptor;
    try {
      this.descriptor = this.guarded(() => openSync(next, "w", fstatSync(old).mode));
      writeAll();
      this.guarded(() => renameSync(next, current));
    } catch (error) {
      rmSync(next, { force: true });
      ftruncateSync(old);
      throw error;
    } finally {
      closeSync(old);
    }
  }

  /** From the first result on, a crash must not leave the earlier file to pass for this run's. */
  takePlace(): void {
    const { swap } = this;
    if (!swap || swap.backup) return;
    this.guarded(() => {
      const backup = `${swap.target}.${process.pid}.earlier`;
      renameSync(swap.target, backup);
      swap.backup = backup;
      renameSync(swap.draft, swap.target);
    });
  }

  private guarded<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      if (this.swap?.backup) {
        renameSync(this.swap.backup, this.swap.target);
        this.swap = undefined;
      }
      throw new InputError(`${this.path}: cannot write the recording: ${(error as Error).message}`);
    }
  }
}
