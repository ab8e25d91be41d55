import { once } from "node:events";
import http from "node:http";
import http2 from "node:http2";
import { setTimeout as sleep } from "node:timers/promises";
import { create, toBinary } from "@bufbuild/protobuf";
import { describe, expect, it } from "vitest";
import { Code, InputEnd } from "../../client-under-test/connect-es/kit.js";
import { makeCredentials } from "../../runner/contract/certificates.js";
import { ClientCertificate, CutKind, HoldUntil, ServerScriptSchema } from "../../runner/gen/rpcparity/v1/wire_pb.js";
import { encodeEnvelope } from "../../runner/wire/envelope.js";
import {
  callAt,
  checksOf,
  data,
  expecting,
  GRPC,
  header,
  listen,
  referencePair,
  reply,
  SERVICE,
  TRANSPORTS,
  textOf,
} from "./support.js";

const { call, servers, journalOf } = await referencePair();
const EMPTY = encodeEnvelope(0, Buffer.alloc(0));
const download = { shape: "download", respond: { responseData: data("1", "2", "3") } };
const upload = { shape: "upload", uploads: ["1", "2", "3"] };
const cutAt = (cut) => ({ body: { cut } });
/** Far longer than any pause of a busy machine, and never waited for. */
const LONG_MS = 60_000;

/** A bare gRPC client on a connection of its own, to show the reference server's frames. */
function openStream(method, script, attempt = "bare") {
  const session = http2.connect(`http://127.0.0.1:${servers[2].port}`).on("error", () => {});
  const encoded = Buffer.from(toBinary(ServerScriptSchema, create(ServerScriptSchema, script))).toString("base64url");
  const fields = { "content-type": "application/grpc", "x-parity-script": encoded, "x-test-case-name": attempt };
  const stream = session
    .request({ ":method": "POST", ":path": `${SERVICE}/${method}`, ...fields })
    .on("error", () => {});
  return { session, stream };
}

/** A bare HTTP/2 server, to show the reference client's frames. `seen` resolves when the first stream closes. */
async function observer() {
  const server = http2.createServer();
  const seen = new Promise((resolve) =>
    server.on("stream", (stream, headers) => {
      const observed = { headers, sizes: [], goaway: undefined };
      stream.session.on("goaway", (code) => (observed.goaway ??= code));
      stream.on("data", (chunk) => observed.sizes.push(chunk.length)).on("error", () => {});
      stream.on("end", () => stream.closed || stream.respond({ ":status": 503 }, { endStream: true }));
      stream.on("close", () => resolve({ ...observed, rstCode: stream.rstCode }));
    }),
  );
  return { ...(await listen(server)), seen };
}

describe.each(TRANSPORTS)("$name", (transport) => {
  const abrupt = transport.httpVersion === 2 ? Code.RESOURCE_EXHAUSTED : Code.UNAVAILABLE;

  it("survives bodies that come byte by byte, both ways", async () => {
    const script = { body: { pieceSizes: [1] } };
    const { result } = await call({
      ...transport,
      ...download,
      shape: "halfDuplex",
      clientScript: script,
      serverScript: script,
    });
    expect([result.error, textOf(result)]).toEqual([undefined, ["1", "2", "3"]]);
  });

  it("ends a response cleanly inside a message, or before its status", async () => {
    const inside = await call({ ...transport, ...download, serverScript: cutAt({ afterMessages: 1, afterBytes: 6 }) });
    expect(textOf(inside.result)).toEqual(["1"]);
    expect(inside.result.error.message).toBe("the body ended after 1 of the 5 bytes of a message");
    expect(inside.journal.cancelled).toBe(false);
    const { result } = await call({ ...transport, ...download, serverScript: cutAt({ afterMessages: 3 }) });
    expect([textOf(result).length, result.error.code]).toEqual([3, Code.INTERNAL]);
  });

  it("resets a response before its headers or after a message", async () => {
    const reset = { kind: CutKind.RESET, http2Code: 11 };
    const early = await call({ ...transport, serverScript: cutAt({ ...reset, beforeHeaders: true }) });
    expect([early.result.httpStatusCode, early.result.error.code]).toEqual([undefined, abrupt]);
    const { result } = await call({ ...transport, ...download, serverScript: cutAt({ ...reset, afterMessages: 2 }) });
    expect([textOf(result), result.error.code]).toEqual([["1", "2"], abrupt]);
  });

  it.each([CutKind.DISCONNECT, CutKind.GOAWAY])("drops the connection inside a response, by kind %d", async (kind) => {
    for (const shape of [download, { respond: reply("1") }]) {
      const { result } = await call({ ...transport, ...shape, serverScript: cutAt({ kind, afterBytes: 7 }) });
      expect([result.httpStatusCode, result.error.code, checksOf(result)]).toEqual([200, Code.UNAVAILABLE, []]);
    }
  });

  it("ends a request cleanly inside a message", async () => {
    const { result, journal } = await call({
      ...transport,
      ...upload,
      clientScript: cutAt({ afterMessages: 1, afterBytes: 2 }),
    });
    expect(result.error.message).toBe("the body ended after 2 of the 5 bytes of a prefix");
    expect(journal).toMatchObject({ inputEnd: InputEnd.FAILED, cancelled: false, requests: [{}] });
  });

  it.each([CutKind.RESET, CutKind.DISCONNECT, CutKind.GOAWAY])(
    "breaks off a request between messages, by kind %d",
    async (kind) => {
      const { result, journal } = await call({
        ...transport,
        ...upload,
        clientScript: cutAt({ kind, afterMessages: 2 }),
      });
      expect(result.error.code).toBe(Code.CANCELED);
      expect(journal).toMatchObject({ inputEnd: InputEnd.FAILED, cancelled: true, requests: [{}, {}] });
    },
  );

  it("holds a reply until the client cancels, and complains if it never does", async () => {
    const cancel = { cancelTiming: { case: "afterNumResponses", value: 1 } };
    const held = await call({
      ...transport,
      ...download,
      cancel,
      serverScript: { hold: { afterMessages: 1, limitMs: LONG_MS } },
    });
    expect([held.journal.responsesSent, held.journal.cancelled, checksOf(held.journal)]).toEqual([1, true, []]);
    const { result, journal } = await call({
      ...transport,
      ...download,
      serverScript: { hold: { afterMessages: 3, limitMs: 10 } },
    });
    expect([textOf(result).length, checksOf(journal)]).toEqual([3, ["cancel-missing"]]);
  });

  it("waits for the client to give up a reply that it refuses, and complains if it never does", async () => {
    const hold = { until: HoldUntil.RESET, afterMessages: 1, limitMs: LONG_MS };
    const refused = await call({ ...transport, ...download, messageReceiveLimit: 1, serverScript: { hold } });
    expect([refused.journal.cancelled, checksOf(refused.journal)]).toEqual([true, []]);
    const { journal } = await call({ ...transport, ...download, serverScript: { hold: { ...hold, limitMs: 10 } } });
    expect(checksOf(journal)).toEqual(["reset-missing"]);
  });

  it("holds a reply until the client half-closes, and complains if it never does", async () => {
    const hold = { until: HoldUntil.HALF_CLOSE, afterMessages: 1, limitMs: LONG_MS };
    const duplex = { ...transport, ...download, shape: "fullDuplex" };
    expect(checksOf((await call({ ...duplex, serverScript: { hold } })).journal)).toEqual([]);
    const { journal } = await call({
      ...duplex,
      uploads: ["1", "2"],
      serverScript: { hold: { ...hold, limitMs: 10 } },
    });
    expect(checksOf(journal)).toEqual(["half-close-missing"]);
  });

  it("finds nothing held back by the reference sides", async () => {
    const { result, journal } = await call({
      ...transport,
      shape: "halfDuplex",
      uploads: ["1", "2"],
      requestDelayMs: 60,
      respond: { responseData: data("1", "2"), responseDelayMs: 60 },
      clientScript: { expectIncremental: true, expectEarlyHeaders: true },
      serverScript: { expectRequestGapMs: 60 },
    });
    expect([result.error, checksOf(result), checksOf(journal)]).toEqual([undefined, [], []]);
  });
});

describe("the client's script", () => {
  it("sends each piece as a frame of its own", async () => {
    const server = await observer();
    await callAt(server, { protocol: GRPC, uploads: ["12345"], clientScript: { body: { pieceSizes: [1, 4] } } });
    expect((await server.seen).sizes).toEqual([1, 4, 4, 3]);
  });

  it.each([0, 2, 8])("resets with code %d", async (http2Code) => {
    const server = await observer();
    await callAt(server, { ...upload, clientScript: cutAt({ kind: CutKind.RESET, http2Code, afterBytes: 3 }) });
    expect(await server.seen).toMatchObject({ sizes: [3], rstCode: http2Code });
  });

  it("sends GOAWAY with its code", async () => {
    const server = await observer();
    await callAt(server, { ...upload, clientScript: cutAt({ kind: CutKind.GOAWAY, http2Code: 11, afterBytes: 3 }) });
    expect((await server.seen).goaway).toBe(11);
  });

  it("sends a literal timeout", async () => {
    const { result, journal } = await call({
      protocol: GRPC,
      timeoutMs: LONG_MS,
      clientScript: { timeoutHeader: "5 s" },
    });
    expect([header(journal.requestHeaders, "grpc-timeout"), result.error.code]).toEqual([
      ["5 s"],
      Code.INVALID_ARGUMENT,
    ]);
  });

  it("complains of a server that keeps a whole stream until its end", async () => {
    const server = http.createServer(async (_, response) => {
      await sleep(200);
      response.writeHead(200, { "content-type": "application/connect+proto" });
      response.end(Buffer.concat([EMPTY, EMPTY, encodeEnvelope(2, Buffer.from("{}"))]));
    });
    const clientScript = { expectIncremental: true, expectEarlyHeaders: true };
    const result = await callAt(await listen(server), {
      httpVersion: 1,
      shape: "download",
      respond: { responseDelayMs: LONG_MS },
      clientScript,
    });
    expect(checksOf(result)).toEqual(["headers-held-back", "messages-held-back"]);
  });

  it.each([1, 2])("presents the given certificate, none or a wrong one, on HTTP/%d", async (httpVersion) => {
    const clientTlsCreds = await makeCredentials("client");
    const mutual = await referencePair({ useTls: true, clientTlsCert: clientTlsCreds.cert });
    const fields = {
      ...expecting({ httpVersion }),
      "x-expect-tls": "true",
      "x-expect-client-cert": "Conformance Client",
    };
    const { result, journal } = await mutual.call({ httpVersion, clientTlsCreds, fields });
    expect([result.error, checksOf(journal)]).toEqual([undefined, []]);
    for (const certificate of [ClientCertificate.NONE, ClientCertificate.WRONG]) {
      const refused = await callAt(mutual.servers[httpVersion], {
        httpVersion,
        clientTlsCreds,
        clientScript: { certificate },
      });
      expect(refused.error.code).toBe(Code.UNAVAILABLE);
    }
    const { cert: serverTlsCert } = await makeCredentials("server");
    expect((await callAt(mutual.servers[httpVersion], { httpVersion, clientTlsCreds, serverTlsCert })).error.code).toBe(
      Code.UNAVAILABLE,
    );
  });
});

describe("the server's script", () => {
  it("sends each piece as a frame of its own", async () => {
    const { stream } = openStream("Unary", { body: { pieceSizes: [2, 3] } });
    const sizes = [];
    await once(
      stream.end(EMPTY).on("data", (chunk) => sizes.push(chunk.length)),
      "trailers",
    );
    expect(sizes.slice(0, 3)).toEqual([2, 3, 3]);
  });

  it.each([
    [0, Code.INTERNAL],
    [2, Code.INTERNAL],
    [7, Code.UNAVAILABLE],
    [8, Code.CANCELED],
    [12, Code.PERMISSION_DENIED],
  ])("resets with code %d, early or late, and the client maps it", async (http2Code, code) => {
    for (const when of [{ beforeHeaders: true }, { afterMessages: 1 }]) {
      const { result } = await call({
        protocol: GRPC,
        ...download,
        serverScript: cutAt({ kind: CutKind.RESET, http2Code, ...when }),
      });
      expect(result.error.code).toBe(code);
    }
  });

  it("sends GOAWAY and still answers", async () => {
    const { session, stream } = openStream("Unary", { gracefulGoaway: true });
    const [[code], [trailers]] = await Promise.all([
      once(session, "goaway"),
      once(stream.end(EMPTY).resume(), "trailers"),
    ]);
    expect([code, trailers["grpc-status"]]).toEqual([0, "0"]);
  });

  it("lets another call on the connection finish before it drops it", async () => {
    const { session, stream } = openStream("Unary", cutAt({ kind: CutKind.GOAWAY, http2Code: 2, beforeHeaders: true }));
    const other = session.request({
      ":method": "POST",
      ":path": `${SERVICE}/ClientStream`,
      "content-type": "application/grpc",
    });
    const goaway = new Promise((resolve) => session.on("goaway", resolve));
    stream.end(EMPTY);
    await sleep(50);
    const [trailers] = await once(other.end().resume(), "trailers");
    expect([trailers["grpc-status"], await goaway]).toEqual(["0", 2]);
  });

  it("complains of a cancellation by another code", async () => {
    const serverScript = { hold: { limitMs: LONG_MS } };
    const { journal } = await call({
      ...upload,
      serverScript,
      clientScript: cutAt({ kind: CutKind.RESET, http2Code: 2, afterMessages: 1 }),
    });
    expect(checksOf(journal)).toEqual(["cancel-code"]);
  });

  it("complains of a client that keeps its requests until their end", async () => {
    const journal = journalOf("buffered");
    const { stream } = openStream("BidiStream", { expectRequestGapMs: LONG_MS }, "buffered");
    await sleep(200);
    stream.end(Buffer.concat([EMPTY, EMPTY]));
    expect(checksOf(await journal)).toEqual(["messages-held-back"]);
  });

  it("complains of a request that declares a compression and does not use it", async () => {
    const { journal } = await call({
      ...upload,
      fields: { "connect-content-encoding": "gzip" },
      serverScript: { expectCompressed: true },
    });
    expect(checksOf(journal)).toEqual(["message-not-compressed"]);
  });
});
