import { canonical, type Json, type JsonObject, UNOBSERVED } from "../../recording/json.js";
import type { UserNormaliser } from "../../recording/records.js";
import { type Metric, netChange, type Span, type Telemetry } from "../../recording/telemetry.js";
import { comparableAttributes } from "./transport-attributes.js";
import { words } from "./transport-owned.js";

/** How OpenTelemetry's conventions begin the names of levels that belong to a runtime, a host or its connections. */
const AMBIENT_LEVELS = words(`
  go.config. go.goroutine. go.memory. go.processor. jvm. dotnet. kestrel. nodejs. v8js. cpython. otel.sdk.
  process.memory. process.open_file_descriptor. process.runtime. process.thread. process.unix. process.windows.
  system.cpu. system.disk. system.filesystem. system.linux. system.memory. system.network. system.paging. system.process.
  db.client.connection grpc.subchannel. http.client.open_connections`);

export function isSilent({ spans, metrics }: Telemetry): boolean {
  return spans.length === 0 && metrics.every(isAmbient);
}

/** Spans and metrics are keyed by name, so that a missing one does not shift the others. */
export function telemetryView(telemetry: Telemetry, normalisers: UserNormaliser[]): JsonObject {
  // Conformance reports the silence itself.
  if (isSilent(telemetry)) return { spans: UNOBSERVED, metrics: UNOBSERVED };
  const attributes = normalisers.flatMap((normaliser) => ("attribute" in normaliser ? [normaliser.attribute] : []));
  const labels = normalisers.flatMap((normaliser) => ("label" in normaliser ? [normaliser.label] : []));
  const leftOut = normalisers.flatMap((normaliser) => ("metric" in normaliser ? [normaliser.metric] : []));
  const spans = Map.groupBy(telemetry.spans, (span) => `${span.kind} ${span.name}`);
  const metrics = telemetry.metrics.filter((metric) => !leftOut.includes(metric.name) && !isAmbient(metric));
  return {
    spans: Object.fromEntries([...spans].map(([key, list]) => [key, list.map((span) => spanView(span, attributes))])),
    metrics: Object.fromEntries(keyed(metrics).map(([key, metric]) => [key, metricView(metric, labels)])),
  };
}

/** ambient-levels: these move whatever the calls do. */
function isAmbient({ name, kind }: Metric): boolean {
  return kind === "up-down counter" && AMBIENT_LEVELS.some((start) => name.startsWith(start));
}

/** Metrics of one name that differ in unit or kind are numbered from the second on. */
function keyed(metrics: Metric[]): [string, Metric][] {
  return [...Map.groupBy(metrics, ({ name }) => name)].flatMap(([name, namesakes]) =>
    namesakes.map((metric, index): [string, Metric] => [index === 0 ? name : `${name} #${index + 1}`, metric]),
  );
}

function spanView({ attributes, events, status, parent, links = [] }: Span, dropped: string[]): Json {
  const linked = links.map((link) => ({
    span: link.span,
    attributes: comparableAttributes(link.attributes, dropped),
  }));
  return {
    parent,
    status,
    attributes: comparableAttributes(attributes, dropped),
    events: events.map((event) => ({ name: event.name, attributes: comparableAttributes(event.attributes, dropped) })),
    ...(linked.length > 0 && { links: linked }),
  };
}

function metricView({ unit, kind, labelSets, netChanges }: Metric, dropped: string[]): Json {
  const sums = new Map<string, number>();
  for (const [index, labels] of labelSets.entries()) {
    const key = canonical(comparableAttributes(labels, dropped));
    sums.set(key, (sums.get(key) ?? 0) + (netChanges?.[index] ?? Number.NaN));
  }
  const distinct = [...sums].sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    unit,
    labelSets: distinct.map(([labels]): Json => JSON.parse(labels)),
    ...(kind && { kind }),
    ...(netChanges && { netChanges: distinct.map(([, sum]) => netChange(sum)) }),
  };
}
