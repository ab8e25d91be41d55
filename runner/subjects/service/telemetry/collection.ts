import type { JsonObject } from "../../../recording/json.js";
import { type Metric, type MetricKind, netChange, type Span, type Telemetry } from "../../../recording/telemetry.js";

/** The most spans and label sets in one run, and the most attributes, events or links on one span. */
export const MAX_ITEMS = 100_000;

/** A span that still has what is needed to place it among the others. */
export interface CollectedSpan extends Omit<Span, "parent" | "links"> {
  id: string;
  parentId: string | undefined;
  links: { id: string; attributes: JsonObject }[];
  /** Anything that sorts spans by their start. */
  started: bigint;
}

export interface DataPoint {
  metric: string;
  unit: string;
  kind: MetricKind;
  labels: JsonObject;
  /** What a sum has gained since its last point. Only an up-down counter's is kept. */
  change: number;
  /** The point would have come even if the run had not touched its series, so it counts only if that has moved. */
  lingers?: boolean;
}

/** Gathers spans and data points from any source, and gives them in a form and order that two runs can share. */
export class Collection {
  readonly #spans = new Map<string, CollectedSpan>();
  readonly #points = new Map<string, DataPoint>();

  /** Grows with every span and every new set of labels. */
  get size(): number {
    return this.#spans.size + this.#points.size;
  }

  get hasSpans(): boolean {
    return this.#spans.size > 0;
  }

  get hasPoints(): boolean {
    return this.#points.size > 0;
  }

  /** Whether every up-down counter is where it began. */
  get isBalanced(): boolean {
    return !this.#points.values().some(hasMoved);
  }

  addSpan(span: CollectedSpan): void {
    this.#spans.set(span.id, span);
  }

  addPoint(point: DataPoint): void {
    const series = seriesKey(point);
    this.#points.set(series, { ...point, change: point.change + (this.#points.get(series)?.change ?? 0) });
  }

  toTelemetry(): Telemetry {
    return { spans: this.#orderedSpans(), metrics: this.#orderedMetrics() };
  }

  #orderedSpans(): Span[] {
    const ordered = [...this.#spans.values()].sort(
      (a, b) => compare(a.name, b.name) || compare(a.kind, b.kind) || compare(a.started, b.started),
    );
    return ordered.map(({ name, kind, attributes, events, status, parentId, links }) => ({
      name,
      kind,
      attributes,
      events,
      status,
      parent: parentId === undefined ? null : describe(this.#spans.get(parentId)),
      links: links.map(({ id, attributes }) => ({ span: describe(this.#spans.get(id)), attributes })),
    }));
  }

  #orderedMetrics(): Metric[] {
    const points = [...this.#points]
      .sort(([a], [b]) => compare(a, b))
      .map(([, point]) => point)
      .filter((point) => !point.lingers || hasMoved(point));
    const metrics = Map.groupBy(points, ({ metric, unit, kind }) => JSON.stringify([metric, unit, kind]));
    return [...metrics.values()].map((series) => {
      const { metric: name, unit, kind } = series[0] as DataPoint;
      const labelSets = series.map(({ labels }) => labels);
      if (kind !== "up-down counter") return { name, unit, kind, labelSets };
      return { name, unit, kind, labelSets, netChanges: series.map(({ change }) => netChange(change)) };
    });
  }
}

export function sumKind(monotonic: boolean): MetricKind {
  return monotonic ? "counter" : "up-down counter";
}

export function seriesKey({ metric, unit, kind, labels }: DataPoint): string {
  return JSON.stringify([metric, unit, kind, Object.entries(labels).sort(([a], [b]) => compare(a, b))]);
}

function hasMoved({ kind, change }: DataPoint): boolean {
  return kind === "up-down counter" && netChange(change) !== 0;
}

function describe(span: CollectedSpan | undefined): string {
  return span ? `${span.name} (${span.kind})` : "a span that was not collected";
}

function compare<T extends string | bigint>(a: T, b: T): number {
  return a < b ? -1 : Number(a > b);
}
