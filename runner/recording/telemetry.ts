// The spans and metrics of an observation.
import type { JsonObject } from "./json.js";

export interface Telemetry {
  spans: Span[];
  metrics: Metric[];
}

export interface Span {
  name: string;
  kind: string;
  attributes: JsonObject;
  events: { name: string; attributes: JsonObject }[];
  status: { code: string; message: string };
  /** The name and kind of the parent span, or null for a root. */
  parent: string | null;
  /** `span` is the name and kind of the linked span. Absent in recordings that kept no links. */
  links?: { span: string; attributes: JsonObject }[];
}

export type MetricKind = "counter" | "up-down counter" | "histogram" | "gauge" | "summary";

export interface Metric {
  name: string;
  unit: string;
  /** Absent in recordings that kept no kinds. */
  kind?: MetricKind;
  /** Each distinct set of labels that has a data point. */
  labelSets: JsonObject[];
  /** For an up-down counter, the sum of what was added under each of `labelSets`. Null stands for no finite number. */
  netChanges?: (number | null)[];
}

/** A sum as it is stored and compared: without the rounding error that depends on the order of its terms. */
export function netChange(sum: number): number | null {
  // Adding zero turns -0 into 0.
  return Number.isFinite(sum) ? Number(sum.toFixed(6)) + 0 : null;
}

/** Without the links and kinds that the other recording did not keep, so that they do not pass for a change. */
export function keptByBoth(own: Telemetry, other: Telemetry | undefined): Telemetry {
  const lacking = other?.spans.some(({ links }) => !links) || other?.metrics.some(({ kind }) => !kind);
  if (!lacking) return own;
  return {
    spans: own.spans.map(({ links: _, ...span }) => span),
    metrics: own.metrics.map(({ name, unit, labelSets }) => ({ name, unit, labelSets })),
  };
}
