import type { CallReport } from "./report.js";

const TICK_MS = 10;

/**
 * Notes when things arrive, to tell whether the sender held them back.
 *
 * That two things were read together proves nothing: this process may have been kept from running. So each arrival
 * also notes the last moment at which the sockets were polled and it had not come. Load only makes that moment
 * earlier, and so cannot cause a false fault. Where it may have hidden one, the report says so.
 */
export class Arrivals {
  private readonly seen: { absentAt: number; presentAt: number }[] = [];
  private readonly timer = setInterval(() => this.tick(), TICK_MS);
  private lastTick = Number.NEGATIVE_INFINITY;
  /** The tick before the last: the event loop has polled since. */
  private polledAfter = Number.NEGATIVE_INFINITY;

  constructor(private readonly report: CallReport) {}

  get count(): number {
    return this.seen.length;
  }

  note(): void {
    this.seen.push({ absentAt: this.polledAfter, presentAt: performance.now() });
  }

  /** Whether arrivals `first` to `last`, which were sent `gapMs` apart, provably came within half of one gap. */
  cameTogether(first: number, last: number, gapMs: number): boolean {
    const [from, to] = [this.seen[first], this.seen[last]];
    if (last <= first || !from || !to) return false;
    const together = to.presentAt - from.absentAt < gapMs / 2;
    const apart = to.absentAt - from.presentAt >= gapMs / 2;
    if (!together && !apart) this.report.arrivalsBlurred = true;
    return together;
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private tick(): void {
    this.polledAfter = this.lastTick;
    this.lastTick = performance.now();
  }
}
