// The file that a recording is written to. An earlier file there is kept if the run has no result or writing fails.
import { closeSync, fstatSync, ftruncateSync, openSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { descriptorOf } from "../../input/file-identity.js";
import { causeOf, InputError } from "../../input/input-error.js";
import { isRefusedOutput, outputTarget } from "../../input/used-files.js";

export class Destination {
  private descriptor: number;
  private readonly target: string;
  private failed = false;
  /** Set if a file was there already. The new one is at `draft` until it replaces that, which then is at `backup`. */
  private swap: { draft: string; backup?: string } | undefined;

  constructor(private readonly path: string) {
    const target = outputTarget(path);
    this.target = target;
    this.descriptor = this.guarded(() => {
      const earlier = statSync(target, { throwIfNoEntry: false });
      if (earlier?.isFile() === false || descriptorOf(path) !== undefined) {
        throw new Error("a recording may be written anew, so it needs a regular file of its own");
      }
      if (!earlier) return openSync(target, "w+");
      this.swap = { draft: `${target}.${process.pid}.tmp` };
      process.on("exit", () => this.tidy());
      return openSync(this.swap.draft, "w+", earlier.mode);
    });
  }

  write(bytes: Buffer): void {
    this.guarded(() => writeFileSync(this.descriptor, bytes));
  }

  /** Puts what `writeAll` writes in place of all that was written. What was written goes even if that fails. */
  replace(writeAll: () => void): void {
    const { descriptor: old, swap, target } = this;
    const next = `${target}.${process.pid}.next`;
    if (this.failed) {
      ftruncateSync(old);
      return;
    }
    try {
      this.descriptor = this.guarded(() => openSync(next, "w", fstatSync(old).mode));
      writeAll();
      this.guarded(() => renameSync(next, swap && !swap.backup ? swap.draft : target));
      closeSync(old);
    } catch (error) {
      rmSync(next, { force: true });
      ftruncateSync(old);
      throw error;
    }
  }

  /** From the first result on, a crash must not leave the earlier file to pass for this run's. */
  moveIntoPlace(): void {
    const { swap, target } = this;
    if (!swap) return;
    // The earlier file may have turned out to be an input, such as a module that is imported late.
    outputTarget(this.path);
    if (swap.backup) return;
    this.guarded(() => {
      const backup = `${target}.${process.pid}.earlier`;
      renameSync(target, backup);
      swap.backup = backup;
      renameSync(swap.draft, target);
    });
  }

  private tidy(): void {
    if (isRefusedOutput(this.path)) this.restore();
    if (this.swap) rmSync(this.swap.backup ?? this.swap.draft, { force: true });
  }

  private restore(): void {
    if (!this.swap?.backup) return;
    renameSync(this.swap.backup, this.target);
    this.swap = undefined;
  }

  private guarded<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      this.failed = true;
      this.restore();
      throw new InputError(`${this.path}: cannot write the recording: ${causeOf(error)}`);
    }
  }
}
