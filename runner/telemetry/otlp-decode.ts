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
} from "../gen/rpcparity/otlp/v1/otlp_pb.js";
import type { Json, JsonObject } from "../recording/observation.js";
import type { CollectedSpan, DataPoint } from "./collection.js";

export type Encoding = "protobuf" | "json";

export interface ExportedPoint extends DataPoint {
  /** Set for a series that is sent again whether or not anything was counted: it changes only if something was. */
  runningTotal?: string;
}

export function decodeSpans(body: Buffer, encoding: Encoding): CollectedSpan[] {
  // Hex digits are base64 digits too, so encoding the misread bytes again gives the hex back.
  const hex = (id: Uint8Array): string => (encoding === "json" ? id.toBase64().toLowerCase() : id.toHex());
  return decode(TraceExportSchema, body, encoding)
    .resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans))
    .map((span) => ({
      id: hex(span.spanId),
      parentId: span.parentSpanId.length > 0 ? hex(span.parentSpanId) : undefined,
      started: span.startTimeUnixNano,
      name: span.name,
      kind: (SpanKind[span.kind] ?? String(span.kind)).toLowerCase(),
      attributes: attributesToJson(span.attributes),
      events: span.events.map(({ name, attributes }) => ({ name, attributes: attributesToJson(attributes) })),
      status: {
        code: (StatusCode[span.status?.code ?? StatusCode.UNSET] ?? String(span.status?.code)).toLowerCase(),
        message: span.status?.message ?? "",
      },
    }));
}

export function decodePoints(body: Buffer, encoding: Encoding): ExportedPoint[] {
  return decode(MetricsExportSchema, body, encoding)
    .resourceMetrics.flatMap(({ scopeMetrics }) => scopeMetrics.flatMap(({ metrics }) => metrics))
    .flatMap(pointsOf);
}

function pointsOf({ name, unit, data }: Metric): ExportedPoint[] {
  if (data.case === undefined) return [];
  const cumulative =
    data.case === "summary" ||
    (data.value.aggregationTemporality === AggregationTemporality.CUMULATIVE &&
      (data.case !== "sum" || data.value.isMonotonic));
  return data.value.dataPoints.map((point) => ({
    metric: name,
    unit,
    labels: attributesToJson(point.attributes),
    ...(cumulative && { runningTotal: String("count" in point ? point.count : point.value.value) }),
  }));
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
