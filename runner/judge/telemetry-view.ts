import type { Json, JsonObject } from "../recording/observation.js";
import type { UserNormaliser } from "../recording/records.js";
import type { Metric, Span, Telemetry } from "../recording/telemetry.js";
import { TRANSPORT_ATTRIBUTES } from "./transport-attributes.js";
import { canonical, UNOBSERVED } from "./tree.js";

export function isSilent({ spans, metrics }: Telemetry): boolean {
  return spans.length === 0 && metrics.length === 0;
}

/** Spans and metrics are keyed by name, so that a missing one does not shift the others. */
export function telemetryView(telemetry: Telemetry, normalisers: UserNormaliser[]): JsonObject {
  // Conformance reports the silence itself.
  if (isSilent(telemetry)) return { spans: UNOBSERVED, metrics: UNOBSERVED };
  const attributes = normalisers.flatMap((normaliser) => ("attribute" in normaliser ? [normaliser.attribute] : []));
  const labels = normalisers.flatMap((normaliser) => ("label" in normaliser ? [normaliser.label] : []));
  const spans = Map.groupBy(telemetry.spans, (span) => `${span.kind} ${span.name}`);
  return {
    spans: Object.fromEntries([...spans].map(([key, list]) => [key, list.map((span) => spanView(span, attributes))])),
    metrics: Object.fromEntries(telemetry.metrics.map((metric) => [metric.name, metricView(metric, labels)])),
  };
}

function spanView({ attributes, events, status, parent }: Span, dropped: string[]): Json {
  return {
    parent,
    status,
    attributes: without(attributes, dropped),
    events: events.map((event) => ({ name: event.name, attributes: without(event.attributes, dropped) })),
  };
}

function metricView({ unit, labelSets }: Metric, dropped: string[]): Json {
  const distinct = new Set(labelSets.map((labels) => canonical(without(labels, dropped))));
  return { unit, labelSets: [...distinct].sort().map((labels): Json => JSON.parse(labels)) };
}

/** transport-attributes, and those that the user has carved out. */
function without(attributes: JsonObject, dropped: string[]): JsonObject {
  return Object.fromEntries(
    Object.entries(attributes).filter(([name]) => !TRANSPORT_ATTRIBUTES.has(name) && !dropped.includes(name)),
  );
}
