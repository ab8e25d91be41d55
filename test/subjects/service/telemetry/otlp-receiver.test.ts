import { once } from "node:events";
import http2 from "node:http2";
import { connect } from "node:net";
import { gzipSync } from "node:zlib";
import { createClient } from "@connectrpc/connect";
import { ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import * as metricsJson from "@opentelemetry/exporter-metrics-otlp-http";
import * as metricsProto from "@opentelemetry/exporter-metrics-otlp-proto";
import * as tracesJson from "@opentelemetry/exporter-trace-otlp-http";
import * as tracesProto from "@opentelemetry/exporter-trace-otlp-proto";
import { AggregationType, MeterProvider, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics";
import { BatchSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { execa } from "execa";
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { connectTo, NETWORK_TRANSPORTS } from "../../../../runner/subjects/service/observe/network-client.js";
import { OtlpReceiver } from "../../../../runner/subjects/service/telemetry/otlp-receiver.js";
import { encodeEnvelope } from "../../../../runner/wire/envelope.js";
import { ShopService } from "../../../../server-under-test/example-service/gen/shop/v1/shop_pb.js";

let receiver: OtlpReceiver;
beforeEach(async () => {
  receiver = await OtlpReceiver.start();
});
afterEach(() => receiver.close());

describe.each([
  ["protobuf", tracesProto, metricsProto, "none"],
  ["JSON with gzip", tracesJson, metricsJson, "gzip"],
])("from the SDK's exporters, in %s", (_, { OTLPTraceExporter }, { OTLPMetricExporter }, compression) => {
  test("reads spans, without ids or timings", async () => {
    const exporter = new OTLPTraceExporter({ url: `${receiver.url}/v1/traces`, compression });
    const provider = new TracerProvider({ spanProcessors: [new BatchSpanProcessor({ exporter })] });
    const tracer = provider.getTracer("test");
    const attributes = { text: "é", count: 3, ratio: 0.5, flag: false, list: ["a", "b"] };
    const outer = tracer.startSpan("outer", { kind: SpanKind.SERVER, attributes });
    const inner = tracer.startSpan(
      "inner",
      { links: [{ context: outer.spanContext(), attributes: { why: "retry" } }] },
      trace.setSpan(ROOT_CONTEXT, outer),
    );
    inner.addEvent("second", { n: 1 }).addEvent("first").setStatus({ code: SpanStatusCode.ERROR, message: "no" }).end();
    outer.end();
    await provider.shutdown();

    expect(receiver.take().spans).toEqual([
      {
        name: "inner",
        kind: "internal",
        attributes: {},
        events: [
          { name: "second", attributes: { n: 1 } },
          { name: "first", attributes: {} },
        ],
        status: { code: "error", message: "no" },
        parent: "outer (server)",
        links: [{ span: "outer (server)", attributes: { why: "retry" } }],
      },
      {
        name: "outer",
        kind: "server",
        attributes,
        events: [],
        status: { code: "unset", message: "" },
        parent: null,
        links: [],
      },
    ]);
  });

  test("reads label sets, and does not count an old total again", async () => {
    const exporter = new OTLPMetricExporter({ url: `${receiver.url}/v1/metrics`, compression });
    const provider = new MeterProvider({
      readers: [new PeriodicExportingMetricReader({ exporter })],
      views: [{ instrumentName: "wide", aggregation: { type: AggregationType.EXPONENTIAL_HISTOGRAM } }],
    });
    const meter = provider.getMeter("test");
    const calls = meter.createCounter("calls");
    calls.add(1, { code: "b" });
    calls.add(1, { code: "a" });
    meter.createHistogram("duration", { unit: "s" }).record(1, { h: 1 });
    meter.createHistogram("wide").record(1, { w: true });
    meter.createGauge("level").record(1, { g: "x" });
    await provider.forceFlush();
    const level = { name: "level", unit: "", kind: "gauge", labelSets: [{ g: "x" }] };
    expect(receiver.take().metrics).toEqual([
      { name: "calls", unit: "", kind: "counter", labelSets: [{ code: "a" }, { code: "b" }] },
      { name: "duration", unit: "s", kind: "histogram", labelSets: [{ h: 1 }] },
      level,
      { name: "wide", unit: "", kind: "histogram", labelSets: [{ w: true }] },
    ]);

    calls.add(1, { code: "b" });
    await provider.shutdown();
    expect(receiver.take().metrics).toEqual([
      { name: "calls", unit: "", kind: "counter", labelSets: [{ code: "b" }] },
      level,
    ]);
  });
});

const PROTOBUF = { "content-type": "application/x-protobuf" };
const TOO_LARGE = Buffer.alloc(16 * 1024 * 1024 + 1);

test.each([
  ["another content type", { "content-type": "text/plain" }, "x", /content type is "text\/plain"/],
  ["broken JSON", { "content-type": "Application/JSON; charset=utf-8" }, "{", /JSON/],
  ["another compression", { ...PROTOBUF, "content-encoding": "lz4" }, "x", /compressed with "lz4"/],
  ["too large a body", PROTOBUF, TOO_LARGE, /larger than 16777216 bytes/],
  ["a body that inflates too far", { ...PROTOBUF, "content-encoding": "gzip" }, gzipSync(TOO_LARGE), /16777216 bytes/],
])("refuses %s, and says so in place of the telemetry", async (_, headers, body, cause) => {
  await fetch(`${receiver.url}/v1/traces`, { method: "POST", headers, body }).catch(() => {});
  expect(() => receiver.take()).toThrow(cause);
});

const EMPTY = encodeEnvelope(0, new Uint8Array());

async function grpcExport(service, body, headers = {}) {
  const session = http2.connect(receiver.url);
  const path = `/opentelemetry.proto.collector.${service}/Export`;
  const call = session.request({ ":method": "POST", ":path": path, "content-type": "application/grpc", ...headers });
  const [trailers] = await once(call.end(body).resume(), "trailers");
  session.destroy();
  return trailers["grpc-status"];
}

test.each([
  ["no message", Buffer.alloc(0), {}, /holds no message/],
  ["two messages", Buffer.concat([EMPTY, EMPTY]), {}, /more than one message/],
  ["a cut message", encodeEnvelope(0, Buffer.from("x"), 9), {}, /1 of the 9 bytes/],
  ["broken gzip", encodeEnvelope(1, Buffer.from("x")), { "grpc-encoding": "gzip" }, /not valid "gzip"/],
  ["another codec", EMPTY, { "content-type": "application/grpc+thrift" }, /grpc\+thrift/],
])("refuses a gRPC export with %s", async (_, body, headers, cause) => {
  expect(await grpcExport("trace.v1.TraceService", body, headers)).toBe("3");
  expect(() => receiver.take()).toThrow(cause);
});

test("takes logs, which are not compared, without complaint", async () => {
  expect(await grpcExport("logs.v1.LogsService", EMPTY)).toBe("0");
  expect((await fetch(`${receiver.url}/v1/logs`, { method: "POST", headers: PROTOBUF })).status).toBe(200);
  expect(receiver.take()).toEqual({ spans: [], metrics: [] });
});

test("refuses a connection that begins as TLS does", async () => {
  const socket = connect(Number(new URL(receiver.url).port), "127.0.0.1");
  socket.on("error", () => {}).write(Buffer.from("16030100050100000100", "hex"));
  await receiver.settle({ quietMs: 0, limitMs: 30_000 });
  expect(() => receiver.take()).toThrow(/without TLS/);
});

test("counts the same total again when another process has counted it", async () => {
  for (const startTimeUnixNano of ["1", "2"]) {
    const sum = { aggregationTemporality: 2, isMonotonic: true, dataPoints: [{ startTimeUnixNano, asInt: 1 }] };
    const body = JSON.stringify({ resourceMetrics: [{ scopeMetrics: [{ metrics: [{ name: "sent", sum }] }] }] });
    await fetch(`${receiver.url}/v1/metrics`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
    });
    expect(receiver.take().metrics).toMatchObject([{ name: "sent" }]);
  }
});

test("gives up waiting when nothing comes", async () => {
  await receiver.settle({ limitMs: 20 });
  expect(receiver.take()).toEqual({ spans: [], metrics: [] });
});

test("removes inherited exporter settings from a child's environment", () => {
  const environment = receiver.environment({ KEPT: "1", OTEL_EXPORTER_OTLP_HEADERS: "a=b", otel_exporter_x: "1" });
  expect(environment).toMatchObject({ KEPT: "1", OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url });
  expect(JSON.stringify(environment)).not.toMatch(/HEADERS|otel_exporter_x/);
});

test("collects from the example server, which takes network and in-process calls at once", async () => {
  const server = execa(process.execPath, ["--import", "tsx", "server-under-test/example-service/server.ts", "0"], {
    env: receiver.environment(process.env),
    extendEnv: false,
    reject: false,
  });
  onTestFinished(async () => {
    server.kill();
    await server;
  });
  const [line] = await once(server.stdout, "data");
  const url = `http://127.0.0.1:${/"port":(\d+)/.exec(line)[1]}`;
  const headers = { authorization: "Bearer buyer-example-token" };
  for (const name of Object.keys(NETWORK_TRANSPORTS)) {
    const { transport, close } = connectTo(name, url);
    await createClient(ShopService, transport).repeatOrder({ id: "00000000-0000-4000-8000-000000000001" }, { headers });
    close();
  }
  await receiver.settle({ quietMs: 1000, limitMs: 30_000 });

  const { spans, metrics } = receiver.take();
  expect(spans).toHaveLength(25);
  expect(spans.find(({ name, kind }) => name.endsWith("GetOrder") && kind === "client").parent).toBe(
    "shop.v1.ShopService/RepeatOrder (server)",
  );
  expect(metrics.map(({ name }) => name)).toEqual(["rpc.client.call.duration", "rpc.server.call.duration"]);
});
