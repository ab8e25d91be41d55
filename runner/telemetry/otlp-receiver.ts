import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { gunzipSync } from "node:zlib";
import { Changes } from "../observe/wait.js";
import type { Telemetry } from "../recording/telemetry.js";
import { Collection, seriesKey } from "./collection.js";
import { decodePoints, decodeSpans, type Encoding, type ExportedPoint } from "./otlp-decode.js";

const MAX_EXPORT_BYTES = 16 * 1024 * 1024;
const MAX_ITEMS = 100_000;
const EXPORT_INTERVAL_MS = 50;

const ENCODINGS = new Map<string, Encoding>([
  ["application/x-protobuf", "protobuf"],
  ["application/json", "json"],
]);

export interface Settling {
  /** Exports count as complete once nothing new has come for this long. */
  quietMs?: number;
  /** The longest wait, which is also the wait when nothing comes at all. */
  limitMs?: number;
}

class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Takes spans and metrics from programs in any language, over OTLP/HTTP on loopback. */
export class OtlpReceiver {
  readonly #server = createServer((request, response) => void this.#answer(request, response));
  readonly #changes = new Changes();
  readonly #runningTotals = new Map<string, string>();
  #collection = new Collection();
  #refused: string | undefined;

  static async start(): Promise<OtlpReceiver> {
    const receiver = new OtlpReceiver();
    await once(receiver.#server.listen(0, "127.0.0.1"), "listening");
    return receiver;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /**
   * The whole environment for a child, to be used in place of `inherited` and not merged with it: inherited exporter
   * settings could send test data to a real collector, or that collector's credentials to us.
   */
  environment(inherited: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    const kept = Object.entries(inherited).filter(([name]) => !/^OTEL_EXPORTER_/i.test(name));
    return {
      ...Object.fromEntries(kept),
      OTEL_SDK_DISABLED: "false",
      OTEL_TRACES_EXPORTER: "otlp",
      OTEL_METRICS_EXPORTER: "otlp",
      OTEL_LOGS_EXPORTER: "none",
      OTEL_TRACES_SAMPLER: "always_on",
      OTEL_EXPORTER_OTLP_ENDPOINT: this.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/protobuf",
      OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE: "delta",
      OTEL_BSP_SCHEDULE_DELAY: String(EXPORT_INTERVAL_MS),
      OTEL_METRIC_EXPORT_INTERVAL: String(EXPORT_INTERVAL_MS),
    };
  }

  /** Waits for the first export, and then for a pause in them. */
  async settle({ quietMs = 5 * EXPORT_INTERVAL_MS, limitMs = 3000 }: Settling = {}): Promise<void> {
    const deadline = performance.now() + limitMs;
    await this.#changes.until(() => this.#collection.size > 0 || this.#refused !== undefined, limitMs);
    for (let grew = true; grew && performance.now() < deadline; ) {
      const size = this.#collection.size;
      grew = await this.#changes.until(() => this.#collection.size > size, quietMs);
    }
  }

  /** What has come since the last call. Throws if an export was refused, since the rest would pass for the whole. */
  take(): Telemetry {
    const [collection, refused] = [this.#collection, this.#refused];
    this.#collection = new Collection();
    this.#refused = undefined;
    if (refused !== undefined) throw new Error(`an OTLP export could not be read: ${refused}`);
    return collection.toTelemetry();
  }

  async close(): Promise<void> {
    const closed = once(this.#server.close(), "close");
    this.#server.closeAllConnections();
    await closed;
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method !== "POST" || (request.url !== "/v1/traces" && request.url !== "/v1/metrics")) {
      response.writeHead(404).end();
      return;
    }
    try {
      const type = (request.headers["content-type"] ?? "").replace(/\s*;.*/, "").toLowerCase();
      const encoding = ENCODINGS.get(type);
      if (encoding === undefined) throw new Refusal(415, `its content type is ${JSON.stringify(type)}`);
      const body = await readBody(request);
      if (this.#collection.size > MAX_ITEMS) throw new Refusal(413, `there are over ${MAX_ITEMS} spans and label sets`);
      if (request.url === "/v1/traces") for (const span of decodeSpans(body, encoding)) this.#collection.addSpan(span);
      else for (const point of decodePoints(body, encoding)) this.#addPoint(point);
      response.writeHead(200, { "content-type": type }).end(encoding === "json" ? "{}" : "");
    } catch (reason) {
      this.#refused ??= `${request.url}: ${(reason as Error).message}`;
      response.writeHead(reason instanceof Refusal ? reason.status : 400, { connection: "close" }).end();
    }
    this.#changes.notify();
  }

  /** A server that outlives a scenario repeats its old totals, which belong to the scenario that counted them. */
  #addPoint({ runningTotal, ...point }: ExportedPoint): void {
    if (runningTotal !== undefined) {
      const series = seriesKey(point);
      if (this.#runningTotals.get(series) === runningTotal) return;
      this.#runningTotals.set(series, runningTotal);
    }
    this.#collection.addPoint(point);
  }
}

async function readBody(request: IncomingMessage): Promise<Buffer> {
  const compression = request.headers["content-encoding"]?.toLowerCase() ?? "identity";
  if (compression !== "identity" && compression !== "gzip") {
    throw new Refusal(415, `it is compressed with ${JSON.stringify(compression)}, and only gzip is read`);
  }
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    length += chunk.length;
    if (length > MAX_EXPORT_BYTES) throw new Refusal(413, `it is larger than ${MAX_EXPORT_BYTES} bytes`);
    chunks.push(chunk);
  }
  const body = Buffer.concat(chunks);
  return compression === "gzip" ? gunzipSync(body, { maxOutputLength: MAX_EXPORT_BYTES }) : body;
}
