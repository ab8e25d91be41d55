// The spans and metrics of an observation.
import type { JsonObject } from "./observation.js";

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
}

export interface Metric {
  name: string;
  unit: string;
  /** Each distinct set of labels that has a data point. */
  labelSets: JsonObject[];
}
