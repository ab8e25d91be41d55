// Says how far a run has got: a bar on a terminal, and now and then a plain line anywhere else.
import type { Pace } from "../../recording/records.js";
import { count, inert } from "../common/text.js";

const REDRAW_MS = 100;
const PLAIN_LINE_MS = 10_000;
const BAR_WIDTH = 30;

const ACTIVITIES: Record<Pace, string> = { full: "Running", quiet: "Confirming", alone: "Confirming, one by one," };

export class Progress {
  private activity = "";
  private done = 0;
  private total = 0;
  private timer: NodeJS.Timeout | undefined;
  private status: (() => string) | undefined;

  constructor(private readonly stream: NodeJS.WriteStream) {}

  /** `total` attempts are about to be made. */
  begin(pace: Pace, total: number): void {
    [this.activity, this.done, this.total] = [ACTIVITIES[pace], 0, total];
    if (!this.stream.isTTY) this.stream.write(`${this.activity} ${count(total, "run")}\n`);
    this.keepDrawing();
  }

  /** For work whose size is not known: shows `status` in place of the bar. */
  follow(status: () => string): void {
    this.status = status;
    this.keepDrawing();
  }

  attempt(): void {
    this.done++;
  }

  notice(message: string): void {
    this.erase();
    this.stream.write(`${inert(message)}\n`);
  }

  end(): void {
    clearInterval(this.timer);
    this.erase();
  }

  private keepDrawing(): void {
    this.timer ??= setInterval(() => this.draw(), this.stream.isTTY ? REDRAW_MS : PLAIN_LINE_MS).unref();
  }

  private draw(): void {
    const figures = `${this.done}/${this.total}`;
    if (!this.stream.isTTY) {
      this.stream.write(`${this.status?.() ?? `${figures} done`}\n`);
      return;
    }
    const bar = "#"
      .repeat(Math.floor((BAR_WIDTH * this.done) / Math.max(this.total, this.done, 1)))
      .padEnd(BAR_WIDTH, ".");
    this.erase();
    const line = this.status?.() ?? `${this.activity} [${bar}] ${figures}`;
    this.stream.write(line.slice(0, (this.stream.columns || 80) - 1));
  }

  private erase(): void {
    if (!this.stream.isTTY) return;
    this.stream.cursorTo(0);
    this.stream.clearLine(0);
  }
}
