import { type DescMessage, fromBinary, fromJsonString, type MessageShape } from "@bufbuild/protobuf";
import {
  AggregationTemporality,
  type Attribute,
  type AttributeValue,
  type Metric,
  MetricsExportSchema,
  SpanKind,
  StatusCode,
  TraceExportSchema,
} from "../../../gen/rpcparity/otlp/v1/otlp_pb.js";
import type { Json, JsonObject } from "../../../recording/json.js";
import { type CollectedSpan, type DataPoint, sumKind } from "./collection.js";

export type Encoding = "protobuf" | "json";

export interface ExportedPoint extends DataPoint {
  /**
   * Set where `change` is a running total, which is sent again whether or not anything was counted. It tells apart the
   * totals that several processes or libraries keep for one series.
   */
  countedBy?: string;
}

const KINDS = {
  gauge: "gauge",
  histogram: "histogram",
  exponentialHistogram: "histogram",
  summary: "summary",
} as const;

export function decodeSpans(body: Buffer, encoding: Encoding): CollectedSpan[] {
  // Hex digits are base64 digits too, so encoding the misread bytes again gives the hex back.
  const hex = (id: Uint8Array): string => (encoding === "json" ? id.toBase64().toLowerCase() : id.toHex());
  return decode(TraceExportSchema, body, encoding)
    .resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans))
    .map((span) => ({
      id: hex(span.spanId),
      parentId: span.parentSpanId.length > 0 ? hex(span.parentSpanId) : undefined,
      links: span.links.map(({ spanId, attributes }) => ({
        id: hex(spanId),
        attributes: attributesToJson(attributes),
      })),
      started: span.startTimeUnixNano,
      name: span.name,
      kind: (SpanKind[span.kind] ?? String(span.kind)).toLowerCase(),
      attributes: attributesToJson(span.attributes),
      events: span.events.map(({ name, attributes }) => ({ name, attributes: attributesToJson(attributes) })),
      status: {
        code: (StatusCode[span.status?.code ?? StatusCode.UNSET] ?? String(span.status?.code)).toLowerCase(),
        message: span.status?.message ?? "",
      },
    }))
    .map(identified);
}

export function decodePoints(body: Buffer, encoding: Encoding): ExportedPoint[] {
  return decode(MetricsExportSchema, body, encoding)
    .resourceMetrics.flatMap(({ scopeMetrics }) => scopeMetrics)
    .flatMap(({ scope, metrics }) => metrics.flatMap((metric) => pointsOf(metric, scope?.name ?? "")));
}

function pointsOf({ name, unit, data }: Metric, scope: string): ExportedPoint[] {
  if (data.case === undefined) throw new Error(`the metric ${JSON.stringify(name)} has no data of a known kind`);
  const kind = data.case === "sum" ? sumKind(data.value.isMonotonic) : KINDS[data.case];
  const cumulative = data.case === "summary" || data.value.aggregationTemporality === AggregationTemporality.CUMULATIVE;
  return data.value.dataPoints.map((point) => ({
    metric: name,
    unit,
    kind,
    labels: attributesToJson(point.attributes),
    change: Number("count" in point ? point.count : (point.value.value ?? 0)),
    ...(cumulative && { countedBy: `${scope} ${point.startTimeUnixNano}` }),
  }));
}

function identified(span: CollectedSpan): CollectedSpan {
  if (span.id === "") throw new Error(`the span ${JSON.stringify(span.name)} has no id`);
  return span;
}

function decode<Desc extends DescMessage>(schema: Desc, body: Buffer, encoding: Encoding): MessageShape<Desc> {
  return encoding === "json"
    ? fromJsonString(schema, body.toString(), { ignoreUnknownFields: true })
    : fromBinary(schema, body, { readUnknownFields: false });
}

function attributesToJson(attributes: Attribute[]): JsonObject {
  return Object.fromEntries(attributes.map(({ key, value }) => [key, valueToJson(value)]));
}

function valueToJson(attribute: AttributeValue | undefined): Json {
  const value = attribute?.value;
  switch (value?.case) {
    case undefined:
      return null;
    case "intValue":
      return Number.isSafeInteger(Number(value.value)) ? Number(value.value) : String(value.value);
    case "doubleValue":
      return Number.isFinite(value.value) ? value.value : String(value.value);
    case "bytesValue":
      return value.value.toBase64();
    case "arrayValue":
      return value.value.values.map(valueToJson);
    case "kvlistValue":
      return attributesToJson(value.value.values);
    default:
      return value?.value ?? null;
  }
}
