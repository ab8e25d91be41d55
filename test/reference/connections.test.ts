import http from "node:http";
import http2 from "node:http2";
import net from "node:net";
import { describe, expect, it } from "vitest";
import { Code } from "../../client-under-test/connect-es/kit.js";
import { IDLE_MS } from "../../runner/reference/client/origin.js";
import { callAt, listen, referencePair } from "./support.js";

/** Answers every call at once, except that it neither reads nor answers one with `x-hang`. */
function serve(httpVersion, onRequest = () => {}) {
  const server = (httpVersion === 2 ? http2 : http).createServer((request, response) => {
    if (request.headers["x-hang"] || onRequest(request) === "dropped") return;
    request.resume().on("end", () => response.writeHead(200, { "content-type": "application/proto" }).end());
  });
  return listen(server);
}

describe.each([1, 2])("on HTTP/%d", (httpVersion) => {
  it("reuses a connection, unless the script asks for its own", async () => {
    const server = await serve(httpVersion);
    for (let count = 0; count < 3; count++) await callAt(server, { httpVersion });
    expect(server.sockets).toHaveLength(1);
    await callAt(server, { httpVersion, clientScript: { ownConnection: true } });
    expect(server.sockets).toHaveLength(2);
  });

  it("does not fail a call for a kept connection that has died", async () => {
    const server = await serve(httpVersion);
    for (let count = 0; count < 3; count++) {
      expect((await callAt(server, { httpVersion })).error).toBeUndefined();
      for (const socket of server.sockets) socket.destroy();
    }
  });

  it("reports a server that drops every connection, without trying for ever", async () => {
    const server = await serve(httpVersion, () => {
      setImmediate(() => server.sockets.at(-1).destroy());
      return "dropped";
    });
    expect((await callAt(server, { httpVersion })).error.code).toBe(Code.UNAVAILABLE);
    expect(server.sockets).toHaveLength(1);
  });

  it("reports a refused connection without naming the port", async () => {
    const { servers } = await referencePair();
    servers[httpVersion].close();
    const { error } = await callAt(servers[httpVersion], { httpVersion });
    expect(error).toMatchObject({ code: Code.UNAVAILABLE, message: "the connection failed: ECONNREFUSED" });
  });
});

it("keeps stalled uploads and hung calls from starving the rest", async () => {
  const server = await serve(2);
  const hang = (text) => callAt(server, { fields: { "x-hang": "1" }, uploads: [text] });
  const hung = [...Array(4).fill("x".repeat(300_000)), ...Array(150).fill("x".repeat(1000))].map(hang);
  expect((await callAt(server, { uploads: ["x".repeat(20_000)] })).error).toBeUndefined();
  const dropping = setInterval(() => server.sockets.map((socket) => socket.destroy()), 20);
  expect(new Set((await Promise.all(hung)).map(({ error }) => error.code))).toEqual(new Set([Code.UNAVAILABLE]));
  clearInterval(dropping);
});

it("cancels more calls than a server allows resets on one connection", async () => {
  const { call } = await referencePair();
  const cancel = { cancelTiming: { case: "beforeCloseSend", value: {} } };
  for (let round = 0; round < 30; round++) {
    const bystander = call({ respond: { responseDelayMs: 5 } });
    await Promise.all(Array.from({ length: 50 }, () => call({ shape: "upload", cancel })));
    expect((await bystander).result.error).toBeUndefined();
  }
});

it("reports a header block that Node cannot read, and leaves that connection", async () => {
  const server = await listen(
    http2.createServer({ maxSendHeaderBlockLength: 1 << 20 }).on("stream", (stream, headers) => {
      const value = headers["x-break"] ? "~".repeat(70_000) : "";
      stream
        .on("error", () => {})
        .respond({ "content-type": "application/proto", "x-long": value }, { endStream: true });
    }),
  );
  expect((await callAt(server, { fields: { "x-break": "1" } })).error.code).toBe(Code.UNAVAILABLE);
  expect((await callAt(server, {})).error).toBeUndefined();
});

it("does not take a slow server for a broken one", async () => {
  const pairs = [await referencePair(), await referencePair({ useTls: true })];
  const calls = await Promise.all(pairs.map(({ call }) => call({ respond: { responseDelayMs: IDLE_MS + 200 } })));
  expect(calls.map(({ result }) => result.error)).toEqual([undefined, undefined]);
});

it("on HTTP/1.1 reads an answer that came just before a reset, though its next write fails", async () => {
  const body = '{"code":"resource_exhausted"}';
  const head = `HTTP/1.1 429 Too Many\r\ncontent-type: application/json\r\ncontent-length: ${body.length}\r\n\r\n`;
  const server = await listen(
    net.createServer((socket) =>
      socket.once("data", () => {
        socket.write(head + body);
        socket.resetAndDestroy();
      }),
    ),
  );
  const slowly = { uploads: ["x".repeat(5000)], clientScript: { body: { pieceSizes: [1] } } };
  const { error } = await callAt(server, { httpVersion: 1, ...slowly });
  // Only Linux is known to keep what arrived before a reset.
  expect([Code.RESOURCE_EXHAUSTED, ...(process.platform === "linux" ? [] : [Code.UNAVAILABLE])]).toContain(error.code);
});
