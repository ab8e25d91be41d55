// The environment variables that make an OpenTelemetry SDK send everything, at once, and only to us.
import { MAX_ITEMS } from "./collection.js";

export const EXPORT_INTERVAL_MS = 50;

/**
 * What decides where telemetry goes, when, and how much of it. An SDK that is given a configuration file ignores all
 * other variables. What shapes the telemetry itself, such as propagators and conventions, stays the user's.
 */
const OVERRIDDEN =
  /^OTEL_(?:(?:EXPORTER|BSP|METRIC_EXPORT)_.*|(?:EXPERIMENTAL_)?CONFIG_FILE|SDK_DISABLED|TRACES_SAMPLER(?:_ARG)?|(?:TRACES|METRICS|LOGS)_EXPORTER|.*_(?:COUNT|LENGTH)_LIMIT|PYTHON_(?:TRACER|METER)_CONFIGURATOR)$/i;

/** By default an SDK drops what exceeds these, and a difference in what it drops would pass. */
const CAPACITIES = [
  "OTEL_BSP_MAX_QUEUE_SIZE",
  "OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT",
  "OTEL_SPAN_EVENT_COUNT_LIMIT",
  "OTEL_SPAN_LINK_COUNT_LIMIT",
  "OTEL_EVENT_ATTRIBUTE_COUNT_LIMIT",
  "OTEL_LINK_ATTRIBUTE_COUNT_LIMIT",
];

export function exportingTo(url: string, inherited: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(inherited).filter(([name]) => !OVERRIDDEN.test(name))),
    ...Object.fromEntries(CAPACITIES.map((name) => [name, String(MAX_ITEMS)])),
    OTEL_SDK_DISABLED: "false",
    OTEL_TRACES_EXPORTER: "otlp",
    OTEL_METRICS_EXPORTER: "otlp",
    OTEL_LOGS_EXPORTER: "none",
    OTEL_TRACES_SAMPLER: "always_on",
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/protobuf",
    OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE: "delta",
    OTEL_BSP_SCHEDULE_DELAY: String(EXPORT_INTERVAL_MS),
    OTEL_METRIC_EXPORT_INTERVAL: String(EXPORT_INTERVAL_MS),
  };
}
