// Collects the spans and metrics of this process, through OpenTelemetry's global providers.
import type { Attributes } from "@opentelemetry/api";
import type { MetricData, MetricReader } from "@opentelemetry/sdk-metrics";
import type { ReadableSpan, SpanProcessor } from "@opentelemetry/sdk-trace";
import { Changes } from "../../../process/wait.js";
import type { JsonObject } from "../../../recording/json.js";
import type { MetricKind, Telemetry } from "../../../recording/telemetry.js";
import { type CollectedSpan, Collection, MAX_ITEMS, sumKind } from "./collection.js";
import { loadSdk, type Sdk } from "./sdk.js";

/** A span that has not ended this long after the last handler is left out, as an exporter would leave it out. */
const OPEN_SPANS_MS = 500;

/** What to add to providers of your own, in place of the ones that rpc-parity would register. */
export interface TelemetryCollectors {
  spanProcessor: SpanProcessor;
  metricReader: MetricReader;
}

class Collector implements TelemetryCollectors {
  readonly #sdk: Sdk;
  readonly #changes = new Changes();
  /** Each span that began during the current scenario and is still open, with its place in the order of starts. */
  #open = new Map<ReadableSpan, bigint>();
  #starts = 0n;
  #collection: Collection | undefined;

  readonly metricReader: MetricReader;
  readonly spanProcessor: SpanProcessor = {
    onStart: (span) => {
      if (this.#collection) this.#open.set(span, this.#starts++);
    },
    onEnd: (span) => {
      const started = this.#open.get(span);
      if (started === undefined) return;
      this.#open.delete(span);
      this.#collection?.addSpan(this.#convert(span, started));
      this.#changes.notify();
    },
    forceFlush: async () => {},
    shutdown: async () => {},
  };

  constructor(sdk: Sdk) {
    this.#sdk = sdk;
    class Reader extends sdk.metrics.MetricReader {
      protected override async onForceFlush(): Promise<void> {}
      protected override async onShutdown(): Promise<void> {}
    }
    // With deltas, each reading holds only the series that were touched since the one before.
    this.metricReader = new Reader({ aggregationTemporalitySelector: () => sdk.metrics.AggregationTemporality.DELTA });
  }

  async begin(): Promise<() => Promise<Telemetry>> {
    await this.#readMetrics(new Collection());
    const collection = new Collection();
    this.#collection = collection;
    this.#open = new Map();
    return async () => {
      await this.#changes.until(() => this.#open.size === 0, OPEN_SPANS_MS);
      if (this.#collection !== collection) throw new Error("two scenarios collected telemetry at the same time");
      this.#collection = undefined;
      const [failure] = await this.#readMetrics(collection);
      if (failure !== undefined) throw new Error(`a metric could not be read: ${failure}`, { cause: failure });
      return collection.toTelemetry();
    };
  }

  /** Gives what the callbacks of observable instruments threw. */
  async #readMetrics(collection: Collection): Promise<unknown[]> {
    const { resourceMetrics, errors } = await this.metricReader.collect().catch((cause: unknown) => {
      throw new Error(
        "the `metricReader` of telemetryCollectors() is not among the readers of a running MeterProvider",
        {
          cause,
        },
      );
    });
    for (const data of resourceMetrics.scopeMetrics.flatMap(({ metrics }) => metrics)) {
      const instrument = { metric: data.descriptor.name, unit: data.descriptor.unit, kind: this.#kindOf(data) };
      for (const { attributes, value } of data.dataPoints) {
        const change = typeof value === "number" ? value : 0;
        collection.addPoint({ ...instrument, labels: attributesToJson(attributes), change });
      }
    }
    return errors;
  }

  #kindOf(data: MetricData): MetricKind {
    if ("isMonotonic" in data) return sumKind(data.isMonotonic);
    return data.dataPointType === this.#sdk.metrics.DataPointType.GAUGE ? "gauge" : "histogram";
  }

  #convert(span: ReadableSpan, started: bigint): CollectedSpan {
    const { SpanKind, SpanStatusCode } = this.#sdk.api;
    return {
      id: span.spanContext().spanId,
      parentId: span.parentSpanContext?.spanId,
      links: span.links.map(({ context, attributes }) => ({
        id: context.spanId,
        attributes: attributesToJson(attributes),
      })),
      started,
      name: span.name,
      kind: SpanKind[span.kind].toLowerCase(),
      attributes: attributesToJson(span.attributes),
      events: span.events.map(({ name, attributes }) => ({ name, attributes: attributesToJson(attributes) })),
      status: { code: SpanStatusCode[span.status.code].toLowerCase(), message: span.status.message ?? "" },
    };
  }
}

function attributesToJson(attributes: Attributes = {}): JsonObject {
  const keepNumbers = (_: string, value: unknown): unknown =>
    typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
  return JSON.parse(JSON.stringify(attributes, keepNumbers));
}

// OpenTelemetry's providers are global, so there is one collector however many copies of this file are loaded.
const COLLECTOR = Symbol.for("rpc-parity.telemetry-collector");
const shared = globalThis as { [COLLECTOR]?: Collector };

/** For a test set-up that registers its own providers. Once this is called, rpc-parity registers none. */
export function telemetryCollectors(): TelemetryCollectors {
  shared[COLLECTOR] ??= new Collector(loadSdk());
  return shared[COLLECTOR];
}

/** Registers global providers, once. An instrument that is created before this records nothing, ever. */
export function installTelemetry(): void {
  installedCollector();
}

/** Starts afresh, and gives the function that ends the collection. Only one can be under way in a process. */
export function collectInMemory(): Promise<() => Promise<Telemetry>> {
  return installedCollector().begin();
}

function installedCollector(): Collector {
  if (shared[COLLECTOR]) return shared[COLLECTOR];
  const sdk = loadSdk();
  const collector = new Collector(sdk);
  const tracing = new sdk.traces.TracerProvider({
    sampler: new sdk.traces.AlwaysOnSampler(),
    spanProcessors: [collector.spanProcessor],
    // The SDK's own limit is 128 of each, and a difference in what it drops would pass.
    spanLimits: {
      attributeCountLimit: MAX_ITEMS,
      eventCountLimit: MAX_ITEMS,
      linkCountLimit: MAX_ITEMS,
      attributePerEventCountLimit: MAX_ITEMS,
      attributePerLinkCountLimit: MAX_ITEMS,
    },
  });
  if (!sdk.api.metrics.setGlobalMeterProvider(new sdk.metrics.MeterProvider({ readers: [collector.metricReader] }))) {
    throw alreadyRegistered("meter");
  }
  if (!sdk.api.trace.setGlobalTracerProvider(tracing)) {
    sdk.api.metrics.disable();
    throw alreadyRegistered("tracer");
  }
  // Each of these leaves the user's own in place, if there is one.
  sdk.api.context.setGlobalContextManager(new sdk.context.AsyncLocalStorageContextManager().enable());
  const propagators = [new sdk.core.W3CTraceContextPropagator(), new sdk.core.W3CBaggagePropagator()];
  sdk.api.propagation.setGlobalPropagator(new sdk.core.CompositePropagator({ propagators }));
  shared[COLLECTOR] = collector;
  return collector;
}

function alreadyRegistered(kind: string): Error {
  return new Error(
    `a global OpenTelemetry ${kind} provider is already registered, and takes no further collectors once it is built. ` +
      "Build your providers with the `spanProcessor` and `metricReader` of telemetryCollectors() from " +
      "rpc-parity/collectors, or register none in this test.",
  );
}
