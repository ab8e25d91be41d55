import { readFileSync } from "node:fs";
import http from "node:http";
import http2 from "node:http2";
import { describe, expect, it } from "vitest";
import { Code } from "../../client-under-test/connect-es/kit.js";
import { Level } from "../../runner/gen/rpcparity/v1/wire_pb.js";
import { CHECKS } from "../../runner/wire/checks.js";
import {
  CONNECT,
  callAt,
  checksOf,
  expecting,
  GRPC,
  GRPC_WEB,
  headers,
  listen,
  rawBody,
  referencePair,
  SERVICE,
} from "./support.js";

const { call, servers, journalOf } = await referencePair();

const raw = (protocol, shape, statusCode, fields, body, trailers?) => ({
  protocol,
  shape,
  respond: { rawResponse: { statusCode, headers: headers(fields), body: rawBody(body), trailers: headers(trailers) } },
});
const unary = (fields, body?, trailers?) =>
  raw(CONNECT, "unary", 200, { "content-type": "application/proto", ...fields }, body, trailers);
const error = (body, type = "application/json") => raw(CONNECT, "unary", 409, { "content-type": type }, body);
const detail = (json) => error(`{"code":"aborted","details":[${json}]}`);
const stream = (body, fields?, status = 200) =>
  raw(CONNECT, "download", status, { "content-type": "application/connect+proto", ...fields }, body);
const grpc = (trailers, body?) => raw(GRPC, "download", 200, { "content-type": "application/grpc" }, body, trailers);
const web = (block) => raw(GRPC_WEB, "download", 200, { "content-type": "application/grpc-web" }, [[0x80, block]]);
const details = (bytes) => Buffer.from(bytes, "latin1").toString("base64").replace(/=/g, "");
const END = [2, "{}"];

const WRONG_RESPONSES = [
  ["connect-json-syntax", error("null")],
  ["connect-json-syntax", stream([[2, '{"metadata":{"a":["\xff"]}}']])],
  ["connect-json-duplicate-key", stream([[2, '{"metadata":{"a":[],"a":[]}}']])],
  ["connect-json-unknown-key", error('{"code":"aborted","extra":1}')],
  ["connect-json-unknown-key", stream([[2, '{"code":"aborted"}']])],
  ["connect-error-empty", error(undefined)],
  ["connect-error-code", error("{}")],
  ["connect-error-code", stream([[2, '{"error":{"code":"ok"}}']])],
  ["connect-error-shape", error('{"code":"aborted","message":null}')],
  ["connect-error-shape", error('{"code":"aborted","details":null}')],
  ["connect-error-shape", stream([[2, '{"error":null}']])],
  ["connect-error-http-status", error('{"code":"not_found"}')],
  ["connect-error-content-type", error('{"code":"aborted"}', "application/proto")],
  ["connect-detail-type", detail('{"type":"type.googleapis.com/a.B","value":""}')],
  ["connect-detail-type", detail("1")],
  ["connect-detail-value", detail('{"type":"a.B","value":"AA=="}')],
  ["connect-detail-value", detail('{"type":"a.B"}')],
  ["connect-detail-debug", detail('{"type":"connectrpc.conformance.v1.Header","value":"CgF4","debug":{"name":"y"}}')],
  ["connect-detail-debug-type", detail('{"type":"a.B","value":"","debug":{}}')],
  ["connect-detail-unknown-key", detail('{"type":"a.B","value":"","extra":1}')],
  ["connect-end-metadata", stream([[2, '{"metadata":null}']])],
  ["connect-end-metadata", stream([[2, '{"metadata":{"a":"b"}}']])],
  ["connect-end-metadata", stream([[2, '{"metadata":{"a b":[]}}']])],
  ["connect-end-metadata", stream([[2, '{"metadata":{"a":["\\n"]}}']])],
  ["connect-stream-http-status", stream([END], {}, 500)],
  ...[
    "grpc-status: 0",
    "grpc-status: 0\n",
    ...["\r\n", " b\r\n", "a\r\n", "a: \x01\r\n"].map((line) => `grpc-status: 0\r\n${line}`),
  ].map((block) => ["grpc-web-trailer-syntax", web(block)]),
  ["grpc-web-trailer-case", web("Grpc-Status: 0\r\n")],
  ["grpc-status-count", grpc({ "grpc-status": ["0", "0"] })],
  ["grpc-status-count", grpc({})],
  ["grpc-status-value", grpc({ "grpc-status": "17" })],
  ["grpc-status-form", grpc({ "grpc-status": "03" })],
  ["grpc-message-count", grpc({ "grpc-status": "3", "grpc-message": ["a", "a"] })],
  ["grpc-message-encoding", grpc({ "grpc-status": "3", "grpc-message": "é" })],
  ["grpc-message-on-success", grpc({ "grpc-status": "0", "grpc-message": "fine" })],
  ["grpc-details-syntax", grpc({ "grpc-status": "3", "grpc-status-details-bin": details("\x12\x7f") })],
  ["grpc-details-code", grpc({ "grpc-status": "3", "grpc-status-details-bin": details("\x08\x04") })],
  ["grpc-details-code", grpc({ "grpc-status": "0", "grpc-status-details-bin": details("\x1a\x00") })],
  [
    "grpc-details-message",
    grpc({ "grpc-status": "3", "grpc-message": "a", "grpc-status-details-bin": details("\x08\x03") }),
  ],
  ["response-trailers", unary({}, undefined, { "x-tail": "a" })],
  ["response-content-type", unary({ "content-type": "application/json" })],
  ["response-encoding", unary({ "content-encoding": "gzip" })],
  ["response-end", stream([[0, ""]])],
  ["response-end", stream([END, [0, ""]])],
  ["response-count", { ...stream([END]), shape: "upload" }],
  ["response-count", { ...stream([[0, ""], [0, ""], END]), shape: "upload" }],
  ["binary-base64", unary({ "x-bin": "a-b_" })],
  ["binary-joined", unary({ "x-bin": "AA, AAA" })],
  ["binary-padding", unary({ "trailer-x-bin": "AA==" })],
  ["envelope-cut", stream([[0, "", 3]])],
  ["envelope-flags", stream([[0x80, ""], END])],
  ["envelope-flags", stream([[1, ""], END])],
  ["message-compression", { ...stream([[1, "plain"], END], { "connect-content-encoding": "gzip" }), compression: 2 }],
  ["message-codec", unary({}, "\x0a\x7f")],
  ["message-not-compressed", { ...unary({}, "\x0a\x00"), compression: 2, clientScript: { expectCompressed: true } }],
];

const CONNECT_POST = { "content-type": "application/proto", "connect-protocol-version": "1" };
const post = (fields, body?, protocol = CONNECT) => ({
  protocol,
  rawRequest: { verb: "POST", uri: `${SERVICE}/Unary`, body: rawBody(body) },
  fields: { ...expecting({ protocol }), ...CONNECT_POST, ...fields },
});
const grpcPost = (fields, body = [[0, ""]]) =>
  post({ "content-type": "application/grpc", te: "trailers", ...fields }, body, GRPC);
const get = (query, fields?, body?) => ({
  rawRequest: { verb: "GET", uri: `${SERVICE}/IdempotentUnary?${query}`, body: rawBody(body) },
  fields: { ...expecting({ shape: "get" }), ...fields },
});
const QUERY = "connect=v1&encoding=proto&message=";

const WRONG_REQUESTS = [
  ["request-expectations", post({ "x-expect-codec": undefined })],
  ["request-expectations", post({ "x-expect-protocol": "9" })],
  ["request-duplicate", post({ "connect-timeout-ms": ["5000", "5000"] })],
  ["request-duplicate", post({ "content-type": ["application/proto", "application/proto"] })],
  ["request-duplicate", get("connect=v1&encoding=proto&encoding=proto&message=")],
  ["request-http-version", post({ "x-expect-http-version": "1" })],
  ["request-method", post({ "x-expect-http-method": "GET" })],
  ["request-protocol", post({ "x-expect-protocol": "3" })],
  ["request-codec", post({ "content-type": "application/proto; charset=utf-8" })],
  ["request-compression", post({ "x-expect-compression": "2" })],
  ["request-tls", post({ "x-expect-tls": "true" })],
  ["request-client-cert", post({ "x-expect-client-cert": "Conformance Client" })],
  ["grpc-te", grpcPost({ te: undefined })],
  ["grpc-user-agent", grpcPost({ "user-agent": "" })],
  ["timeout-syntax", grpcPost({ "grpc-timeout": "200000000m" })],
  ["timeout-syntax", post({ "connect-timeout-ms": "5s" })],
  ["accept-encoding-syntax", post({ "accept-encoding": "gzip;q=0.5" })],
  ["connect-version-missing", post({ "connect-protocol-version": undefined })],
  ["connect-version-missing", get("encoding=proto&message=")],
  ["connect-version-value", post({ "connect-protocol-version": "2" })],
  ["connect-get-body", get(QUERY, { "content-type": "application/proto" })],
  ["connect-get-body", get(QUERY, {}, "body")],
  ["connect-get-uncompressed", get(QUERY, { "x-expect-compression": "2" })],
  ["connect-get-order", get("encoding=proto&message=&connect=v1")],
  ["connect-get-base64", get(`${QUERY}%12%01%FF`)],
  ["connect-get-base64", get("connect=v1&base64=1&encoding=proto&message=EgH/")],
  ["envelope-cut", grpcPost({}, [[0, "", 3]])],
  ["envelope-flags", grpcPost({}, [[1, ""]])],
  ["message-codec", post({}, "\x0a\x7f")],
];

describe("the reference client", () => {
  it.each(WRONG_RESPONSES)("complains of %s (%#)", async (check, wrong) => {
    const { result } = await call(wrong);
    expect(checksOf(result)).toEqual([check]);
    expect(result.feedback).toHaveLength(CHECKS[check].beyondCompat ? 0 : 1);
  });

  it("complains of grpc-trailers-only-end", async () => {
    const server = http2.createServer().on("stream", (stream) => {
      stream.respond({ "content-type": "application/grpc", "grpc-status": "5" });
      stream.resume().end();
    });
    const result = await callAt(await listen(server), { protocol: GRPC });
    expect([result.error.code, checksOf(result)]).toEqual([Code.NOT_FOUND, ["grpc-trailers-only-end"]]);
  });

  it.each([
    ["stops reading", (stream) => stream.once("data", () => stream.pause()), ["upload-stranded"]],
    ["reads on", (stream) => stream.resume(), []],
  ])("judges a server that refuses an upload and then %s", async (_what, afterwards, checks) => {
    const server = http2.createServer().on("stream", (stream) => {
      afterwards(stream.on("error", () => {}));
      stream.once("data", () =>
        stream.respond({ "content-type": "application/grpc", "grpc-status": "8" }, { endStream: true }),
      );
    });
    const uploads = ["a".repeat(500_000)];
    const result = await callAt(await listen(server), { protocol: GRPC, shape: "upload", uploads });
    expect([result.error.code, checksOf(result)]).toEqual([Code.RESOURCE_EXHAUSTED, checks]);
  });

  it("reports every fault of a response", async () => {
    const { result } = await call(web("Grpc-Status: 99\r\ngrpc-message: 5%\r\n"));
    expect(checksOf(result)).toEqual(["grpc-web-trailer-case", "grpc-status-value", "grpc-message-encoding"]);
  });

  it.each([
    ["an empty end frame", "connect-json-syntax", stream([[2, ""]])],
    ["a gRPC body with no trailers", "grpc-status-count", grpc({}, [[0, ""]])],
    [
      "an uncompressed end frame under an encoding",
      "connect-json-syntax",
      { ...stream([[2, "[]"]], { "connect-content-encoding": "gzip" }), compression: 2 },
    ],
  ])("examines %s, beyond compat", async (_, check, wrong) => {
    const { result } = await call(wrong);
    expect([result.feedback, result.wire.complaints]).toMatchObject([[], [{ check, beyondCompat: true }]]);
  });

  it.each([
    ["an error page", error("<html>", "text/html")],
    ["a content type with a parameter", unary({ "content-type": "Application/Proto; charset=utf-8" })],
  ])("accepts %s", async (_, right) => {
    expect(checksOf((await call(right)).result)).toEqual([]);
  });
});

describe("the reference server", () => {
  it.each(WRONG_REQUESTS)("complains of %s (%#)", async (check, wrong) => {
    expect(checksOf((await call(wrong)).journal)).toEqual([check]);
  });

  it("complains of request-repeated, but only while it judges the client", async () => {
    const twice = async (request) => [await call(request), await call(request)].map(({ journal }) => checksOf(journal));
    expect(await twice({ ...post({}), attempt: "judged" })).toEqual([[], ["request-repeated"]]);
    expect(await twice({ attempt: "not judged" })).toEqual([[], []]);
  });

  it("refuses a call with no name, but only while it judges the client", async () => {
    expect((await callAt(servers[2], { fields: expecting({}) })).error.code).toBe(Code.INVALID_ARGUMENT);
    expect((await callAt(servers[2], {})).error).toBeUndefined();
  });

  it("complains of request-trailers", async () => {
    const journal = journalOf("trailers");
    const fields = {
      ...expecting({ httpVersion: 1 }),
      ...CONNECT_POST,
      "x-test-case-name": "trailers",
      trailer: "x-tail",
    };
    const request = http.request(`http://127.0.0.1:${servers[1].port}${SERVICE}/Unary`, {
      method: "POST",
      headers: fields,
    });
    request.addTrailers({ "x-tail": "a" });
    request.end();
    expect(checksOf(await journal)).toEqual(["request-trailers"]);
  });

  it.each([
    [404, { verb: "POST", uri: "/no/Such" }],
    [405, { verb: "PUT", uri: `${SERVICE}/Unary` }],
    [415, { verb: "POST", uri: `${SERVICE}/ServerStream` }],
  ])("closes a journal when it answers %d", async (status, rawRequest) => {
    const { result, journal } = await call({ rawRequest, fields: CONNECT_POST });
    expect([result.httpStatusCode, journal.handlerSkipped]).toEqual([status, true]);
  });
});

it("has a test for every check", () => {
  const tests = ["checks", "scripts"].map((name) => readFileSync(`test/reference/${name}.test.ts`, "utf8")).join();
  expect(Object.keys(CHECKS).filter((check) => !tests.includes(`"${check}"`))).toEqual([]);
});

it("documents every check with its level", () => {
  const rows = readFileSync("docs/wire-checks.md", "utf8").matchAll(
    /^\| `([a-z0-9-]+)` \| (must|should|parity) \| (yes|no) \|/gm,
  );
  const documented = [...rows].map(([, check, level, compat]) => [check, Level[level.toUpperCase()], compat === "no"]);
  expect(documented).toEqual(
    Object.entries(CHECKS).map(([check, { level, beyondCompat }]) => [check, level, beyondCompat]),
  );
});
