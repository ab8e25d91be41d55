import type { JsonObject } from "../recording/observation.js";
import type { Span, Telemetry } from "../recording/telemetry.js";

/** A span that still has what is needed to place it among the others. */
export interface CollectedSpan extends Omit<Span, "parent"> {
  id: string;
  parentId: string | undefined;
  /** Anything that sorts spans by their start. */
  started: bigint;
}

export interface DataPoint {
  metric: string;
  unit: string;
  labels: JsonObject;
}

/** Gathers spans and data points from any source, and gives them in a form and order that two runs can share. */
export class Collection {
  readonly #spans = new Map<string, CollectedSpan>();
  readonly #points = new Map<string, DataPoint>();

  /** Grows with every span and every new set of labels. An export that is sent twice adds nothing. */
  get size(): number {
    return this.#spans.size + this.#points.size;
  }

  addSpan(span: CollectedSpan): void {
    this.#spans.set(span.id, span);
  }

  addPoint(point: DataPoint): void {
    this.#points.set(seriesKey(point), point);
  }

  toTelemetry(): Telemetry {
    return { spans: this.#orderedSpans(), metrics: this.#orderedMetrics() };
  }

  #orderedSpans(): Span[] {
    const ordered = [...this.#spans.values()].sort(
      (a, b) => compare(a.name, b.name) || compare(a.kind, b.kind) || compare(a.started, b.started),
    );
    return ordered.map(({ name, kind, attributes, events, status, parentId }) => ({
      name,
      kind,
      attributes,
      events,
      status,
      parent: parentId === undefined ? null : describe(this.#spans.get(parentId)),
    }));
  }

  #orderedMetrics(): Telemetry["metrics"] {
    const metrics: Telemetry["metrics"] = [];
    for (const [, { metric: name, unit, labels }] of [...this.#points].sort(([a], [b]) => compare(a, b))) {
      const last = metrics.at(-1);
      if (last?.name === name && last.unit === unit) last.labelSets.push(labels);
      else metrics.push({ name, unit, labelSets: [labels] });
    }
    return metrics;
  }
}

export function seriesKey({ metric, unit, labels }: DataPoint): string {
  return JSON.stringify([metric, unit, Object.entries(labels).sort(([a], [b]) => compare(a, b))]);
}

function describe(parent: CollectedSpan | undefined): string {
  return parent ? `${parent.name} (${parent.kind})` : "a span that was not collected";
}

function compare<T extends string | bigint>(a: T, b: T): number {
  return a < b ? -1 : Number(a > b);
}
