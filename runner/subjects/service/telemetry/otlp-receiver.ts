import { Changes } from "../../../process/wait.js";
import type { Telemetry } from "../../../recording/telemetry.js";
import { Collection, MAX_ITEMS, seriesKey } from "./collection.js";
import { EXPORT_INTERVAL_MS, exportingTo } from "./exporter-settings.js";
import { decodePoints, decodeSpans, type Encoding, type ExportedPoint } from "./otlp-decode.js";
import { OtlpServer, type Signal } from "./otlp-server.js";

/** How many exports make a pause. */
const QUIET_EXPORTS = 5;

const INTERVAL_SETTINGS: Record<Signal, string> = {
  spans: "OTEL_BSP_SCHEDULE_DELAY",
  metrics: "OTEL_METRIC_EXPORT_INTERVAL",
};

interface SettleOptions {
  /** Exports count as complete once nothing new has come for this long. */
  quietMs?: number;
  /** The longest wait, which is also the wait when nothing comes at all. */
  limitMs?: number;
}

/** Takes spans and metrics from programs in any language, over OTLP on loopback. */
export class OtlpReceiver {
  private readonly server = new OtlpServer({
    accept: (signal, message, encoding) => this.accept(signal, message, encoding),
    refuse: (cause) => {
      this.refused ??= cause;
      this.changes.notify();
    },
    lose: (cause) => {
      this.lost ??= cause;
    },
  });
  private readonly changes = new Changes();
  private readonly runningTotals = new Map<string, number>();
  /** The running totals of up-down counters, which exporters keep even when they are asked for deltas. */
  private readonly levels = new Map<string, number>();
  private readonly exports: Record<Signal, number> = { spans: 0, metrics: 0 };
  private collection = new Collection();
  private refused: string | undefined;
  private lost: string | undefined;
  /** The counts of exports when a run's telemetry was last taken. */
  private taken: Record<Signal, number> | undefined;

  /** `shared` says that the server outlives a run. */
  static async start({ shared = false } = {}): Promise<OtlpReceiver> {
    const receiver = new OtlpReceiver(shared);
    await receiver.server.listen();
    return receiver;
  }

  private constructor(private readonly shared: boolean) {}

  get url(): string {
    return this.server.url;
  }

  /**
   * The whole environment for a child, to be used in place of `inherited` and not merged with it: inherited exporter
   * settings could send test data to a real collector, or that collector's credentials to us.
   */
  environment(inherited: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    return exportingTo(this.url, inherited);
  }

  /** Waits for the first export, and then for a pause in them. */
  async settle({ quietMs = QUIET_EXPORTS * EXPORT_INTERVAL_MS, limitMs = 3000 }: SettleOptions = {}): Promise<void> {
    const deadline = performance.now() + limitMs;
    const enough = this.exports.metrics + QUIET_EXPORTS;
    await this.changes.until(() => this.collection.size > 0 || this.refused !== undefined, limitMs);
    for (let grew = true; grew && performance.now() < deadline; ) {
      const size = this.collection.size;
      grew = await this.changes.until(() => this.collection.size > size, quietMs);
    }
    // A count of calls in flight may be about to fall. The server's own exports time this wait, as load slows them too.
    const steady = (): boolean => this.exports.metrics >= enough || this.collection.isBalanced;
    await this.changes.until(steady, Math.max(deadline - performance.now(), 0));
  }

  /** Throws away what came before a run. Throws as `take` does. */
  begin(): void {
    this.drain();
    if (this.shared) return;
    // Counted from the server's start, a net change does not depend on whether the first export came before the run.
    this.levels.clear();
  }

  /** What has come during a run. Throws if an export could not be read, since the rest would pass for the whole. */
  take(): Telemetry {
    const collection = this.drain();
    this.taken = { ...this.exports };
    return collection.toTelemetry();
  }

  /** Once the server has stopped and sent what it held back: why the run's telemetry was not the whole, if it was not. */
  missed(): string | undefined {
    if (this.taken === undefined) return undefined;
    if (this.refused !== undefined) return unreadable(this.refused);
    const late = (signal: Signal, came: boolean): string | undefined =>
      came && this.taken?.[signal] === 0
        ? `the server exported its first ${signal} only after the calls, so none were compared. ` +
          `Have it export as often as ${INTERVAL_SETTINGS[signal]} says.`
        : undefined;
    return late("spans", this.collection.hasSpans) ?? late("metrics", this.collection.hasPoints);
  }

  close(): Promise<void> {
    return this.server.close();
  }

  private drain(): Collection {
    const [collection, cause] = [this.collection, this.refused ?? this.lost];
    this.collection = new Collection();
    this.refused = this.lost = undefined;
    if (cause !== undefined) throw new Error(unreadable(cause));
    return collection;
  }

  private accept(signal: Signal, message: Buffer, encoding: Encoding): void {
    if (this.collection.size > MAX_ITEMS) throw new Error(`there are over ${MAX_ITEMS} spans and label sets`);
    if (signal === "spans") for (const span of decodeSpans(message, encoding)) this.collection.addSpan(span);
    else for (const point of decodePoints(message, encoding)) this.addPoint(point);
    this.exports[signal]++;
    this.changes.notify();
  }

  /** A server repeats its old totals, which belong to the run that counted them. */
  private addPoint({ countedBy, ...point }: ExportedPoint): void {
    if (countedBy === undefined) {
      this.collection.addPoint(point);
      return;
    }
    const upDown = point.kind === "up-down counter";
    const totals = upDown ? this.levels : this.runningTotals;
    const key = `${countedBy} ${seriesKey(point)}`;
    // An up-down counter at rest looks the same whether this run or an earlier one used it.
    const lingers = upDown && this.shared;
    const before = totals.get(key) ?? (lingers ? 0 : undefined);
    if (Object.is(before, point.change)) return;
    totals.set(key, point.change);
    this.collection.addPoint({ ...point, change: point.change - (before ?? 0), lingers });
  }
}

function unreadable(cause: string): string {
  return `an OTLP export could not be read: ${cause}`;
}
