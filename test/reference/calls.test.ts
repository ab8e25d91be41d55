import { create, toBinary } from "@bufbuild/protobuf";
import { describe, expect, it } from "vitest";
import { Code, Compression, InputEnd } from "../../client-under-test/connect-es/kit.js";
import { UnaryRequestSchema } from "../../runner/gen/connectrpc/conformance/v1/service_pb.js";
import { encodeEnvelope } from "../../runner/wire/envelope.js";
import { TextBodyDecoder } from "../../runner/wire/protocols/grpc-web/text.js";
import {
  checksOf,
  data,
  expecting,
  header,
  headers,
  referencePair,
  reply,
  SERVICE,
  TRANSPORTS,
  textOf,
} from "./support.js";

const { call, servers, openFrames } = await referencePair({ messageReceiveLimit: 1000, trace: true });
const metadata = { responseHeaders: headers({ "x-head": ["a", "b"] }), responseTrailers: headers({ "x-tail": "é" }) };
const failure = (message) => ({ response: { case: "error", value: { code: Code.ABORTED, message } } });
const FOREVER_MS = 600_000;

describe.each(TRANSPORTS)("$name", (transport) => {
  it.each(["unary", "upload", "download", "halfDuplex", "fullDuplex"])(
    "makes a %s call in every codec and compression, and neither side complains",
    async (shape) => {
      const single = shape === "unary" || shape === "upload";
      const uploads = shape === "unary" || shape === "download" ? ["x"] : ["x", "y"];
      for (const codec of [1, 2]) {
        for (const compression of [1, 2, 3, 4, 5, 6]) {
          const axes = { ...transport, shape, codec, compression };
          const respond = { ...metadata, ...(single ? reply("1") : { responseData: data("1", "2") }) };
          const scripts = {
            clientScript: { expectCompressed: true },
            serverScript: codec === 1 ? { expectCompressed: true } : undefined,
          };
          const { result, journal } = await call({ ...axes, ...scripts, uploads, respond, fields: expecting(axes) });
          expect([result.error, ...checksOf(result), ...checksOf(journal)]).toEqual([undefined]);
          expect(textOf(result)).toEqual(single ? ["1"] : ["1", "2"]);
          expect([header(result.responseHeaders, "x-head"), header(result.responseTrailers, "x-tail")]).toEqual([
            ["a", "b"],
            ["é"],
          ]);
          expect(journal).toMatchObject({ cancelled: false, handlerSkipped: false, responsesSent: single ? 1 : 2 });
          expect(journal.requests).toHaveLength(uploads.length);
        }
      }
    },
  );

  it("carries a 20 kB header and an error message of 66,000 characters", async () => {
    const roomy = await referencePair();
    // Every printable character, among enough common ones that HPACK uses its Huffman code.
    const message = String.fromCharCode(...Array.from({ length: 95 }, (_, at) => 32 + at)).padEnd(66_000, "a");
    const { result, journal } = await roomy.call({
      ...transport,
      respond: failure(message),
      fields: { "x-big": "b".repeat(20_000) },
    });
    expect([result.error.code, result.error.message === message]).toEqual([Code.ABORTED, true]);
    expect(header(journal.requestHeaders, "x-big")[0]).toHaveLength(20_000);
  });

  it.each([Compression.IDENTITY, Compression.GZIP])(
    "holds both sides to their limits exactly, under compression %d",
    async (compression) => {
      // The field's tag and length take three bytes.
      const send = (bytes) => call({ ...transport, compression, uploads: ["x".repeat(bytes - 3)] });
      expect((await send(1000)).result.error).toBeUndefined();
      expect(await send(1001)).toMatchObject({
        result: { error: { code: Code.RESOURCE_EXHAUSTED } },
        journal: { handlerSkipped: true },
      });
      const { result } = await call({
        ...transport,
        compression,
        messageReceiveLimit: 500,
        respond: reply("x".repeat(500)),
      });
      expect(result.error.code).toBe(Code.RESOURCE_EXHAUSTED);
    },
  );

  it("shows a cancelled upload to the handler as a failed read", async () => {
    const cancel = { cancelTiming: { case: "beforeCloseSend", value: {} } };
    const { result, journal } = await call({ ...transport, shape: "upload", uploads: ["x", "y"], cancel });
    expect(result.error.code).toBe(Code.CANCELED);
    expect(journal).toMatchObject({ cancelled: true, inputEnd: InputEnd.FAILED, requests: [{}, {}] });
  });

  it("ends a scripted delay when the call is cancelled, having opened the journal", async () => {
    const cancel = { cancelTiming: { case: "afterCloseSendMs", value: 50 } };
    const { journal } = await call({ ...transport, cancel, respond: { responseDelayMs: FOREVER_MS } });
    expect(journal).toMatchObject({ cancelled: true, responsesSent: 0 });
  });

  it("enforces a deadline at the server, unless the client is under test", async () => {
    const timed = { ...transport, timeoutMs: 20, clientScript: { ignoreDeadline: true } };
    const enforced = await call({ ...timed, respond: { responseDelayMs: FOREVER_MS } });
    expect(enforced.result.error).toMatchObject({
      code: Code.DEADLINE_EXCEEDED,
      message: "the deadline passed at the server",
    });
    const left = await call({ ...timed, respond: { responseDelayMs: 60 }, fields: expecting(transport) });
    expect([left.result.error, left.journal.timeoutMs]).toEqual([undefined, 20n]);
    expect(openFrames.map(({ attempt }) => attempt)).toContain(left.journal.attempt);
  });

  it("stops running ahead of a client that stalls", async () => {
    const { result, journal } = await call({
      ...transport,
      shape: "download",
      respond: { responseData: data("x".repeat(900)) },
      fields: { "x-parity-repeat": "1000000" },
      readStall: { afterNumResponses: 1, durationMs: 200 },
      cancel: { cancelTiming: { case: "afterNumResponses", value: 1 } },
    });
    expect([result.error.code, result.payloads.length, journal.cancelled]).toEqual([Code.CANCELED, 1, true]);
    expect(journal.responsesSent).toBeLessThan(transport.httpVersion === 2 ? 300 : 50_000);
  });

  it("traces the decoded exchange on both sides, within bounds", async () => {
    const respond = { responseData: data("hello") };
    const { result, journal } = await call({
      ...transport,
      shape: "download",
      trace: true,
      respond,
      fields: { "x-parity-repeat": "500" },
    });
    for (const { trace } of [result.wire, journal.wire]) {
      expect(trace[0]).toBe(`> POST ${SERVICE}/ServerStream`);
      expect(trace).toContain('< message, 9 bytes: {"payload":{"data":"aGVsbG8="}}');
      expect(trace.length).toBeLessThan(100);
    }
  });

  it("passes on a raw response with a status that HTTP does not define", async () => {
    const { result, journal } = await call({ ...transport, respond: { rawResponse: { statusCode: 800 } } });
    expect([result.httpStatusCode, result.error.code, journal.handlerSkipped]).toEqual([800, Code.UNKNOWN, true]);
  });
});

it.each([
  [1, 1],
  [2, 1],
  [2, 2],
])("calls by GET with codec %d and compression %d", async (codec, compression) => {
  const axes = { shape: "get", codec, compression };
  const { result, journal } = await call({ ...axes, respond: reply("a+b &"), fields: expecting(axes) });
  expect([textOf(result), checksOf(journal)]).toEqual([["a+b &"], []]);
  expect(header(result.payloads[0].requestInfo.connectGetInfo.queryParams, "connect")).toEqual(["v1"]);
});

describe("for a browser", () => {
  const url = `http://127.0.0.1:${servers[1].port}${SERVICE}/Unary`;
  const origin = "http://page.test";

  it("allows whatever a preflight asks for", async () => {
    const asked = { origin, "access-control-request-method": "POST", "access-control-request-headers": "x-a,x-b" };
    const response = await fetch(url, { method: "OPTIONS", headers: asked });
    expect(Object.fromEntries(response.headers)).toMatchObject({
      "access-control-allow-origin": origin,
      "access-control-allow-headers": "x-a,x-b",
    });
  });

  it("speaks gRPC-Web as text", async () => {
    const body = encodeEnvelope(0, Buffer.from("\x0a\x07\x12\x05hello")).toString("base64");
    const response = await fetch(url, {
      method: "POST",
      body,
      headers: { origin, "content-type": "application/grpc-web-text" },
    });
    expect(response.headers.get("content-type")).toBe("application/grpc-web-text");
    expect(response.headers.get("access-control-expose-headers")).toContain("*");
    const decoded = new TextBodyDecoder().push(Buffer.from(await response.text()));
    expect(decoded.toString("latin1")).toMatch(/hello.*\x80.{4}grpc-status: 0\r\n$/s);
  });

  it("sends a written-out gRPC-Web response as text to a client that speaks text", async () => {
    const rawResponse = {
      headers: headers({ "content-type": "application/grpc-web+proto" }),
      body: { case: "unary", value: { data: { case: "text", value: "abc" } } },
    } as const;
    const request = toBinary(UnaryRequestSchema, create(UnaryRequestSchema, { responseDefinition: { rawResponse } }));
    const body = encodeEnvelope(0, request).toString("base64");
    const response = await fetch(url, {
      method: "POST",
      body,
      headers: { "content-type": "application/grpc-web-text" },
    });

    expect(response.headers.get("content-type")).toBe("application/grpc-web-text+proto");
    expect(await response.text()).toBe("YWJj");
  });
});
