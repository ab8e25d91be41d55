import { CallFailure, tooLarge } from "../wire/status.js";
import { MAX_BODY_BYTES } from "./limits.js";

/** A body on its way in, for one reader. It takes chunks as they come, so a slow reader blocks no connection. */
export class Inbox {
  bytesReceived = 0;
  private readonly chunks: Buffer[] = [];
  private outcome: "ended" | CallFailure | undefined;
  private wake: (() => void) | undefined;

  /** The whole body has arrived, read or not. */
  get complete(): boolean {
    return this.outcome === "ended";
  }

  push(chunk: Buffer): void {
    if (this.outcome) return;
    this.bytesReceived += chunk.length;
    this.chunks.push(chunk);
    if (this.bytesReceived > MAX_BODY_BYTES) this.close(tooLarge(MAX_BODY_BYTES));
    this.wake?.();
  }

  /** Ends the body after what has arrived. Only the first outcome counts. */
  close(failure?: CallFailure): void {
    this.outcome ??= failure ?? "ended";
    this.wake?.();
  }

  /** The next chunk, or undefined at the end. Throws CallFailure if the body broke off. */
  async read(): Promise<Buffer | undefined> {
    while (this.chunks.length === 0 && !this.outcome) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
      this.wake = undefined;
    }
    const chunk = this.chunks.shift();
    if (!chunk && this.outcome instanceof CallFailure) throw this.outcome;
    return chunk;
  }
}
