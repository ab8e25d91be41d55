import { once } from "node:events";
import { create, toBinary } from "@bufbuild/protobuf";
import { anyPack } from "@bufbuild/protobuf/wkt";
import { afterAll } from "vitest";
import * as kit from "../../client-under-test/connect-es/kit.js";
import { ServerScriptSchema } from "../../runner/gen/rpcparity/v1/wire_pb.js";
import { invokeReference } from "../../runner/reference/client/index.js";
import { startReferenceServer } from "../../runner/reference/server/index.js";

export const { CONNECT, GRPC, GRPC_WEB } = kit.Protocol;
export const SERVICE = "/connectrpc.conformance.v1.ConformanceService";
export const TRANSPORTS = [
  { name: "connect-h1", protocol: CONNECT, httpVersion: 1 },
  { name: "connect-h2", protocol: CONNECT, httpVersion: 2 },
  { name: "grpc-h2", protocol: GRPC, httpVersion: 2 },
  { name: "grpc-web-h1", protocol: GRPC_WEB, httpVersion: 1 },
  { name: "grpc-web-h2", protocol: GRPC_WEB, httpVersion: 2 },
];

const closers: (() => void)[] = [];
afterAll(() => {
  for (const close of closers) close();
});

export const headers = (fields = {}) =>
  Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [] : [{ name, value: [value].flat() }]));
export const header = (list, name) => list.find((field) => field.name === name)?.value;
export const checksOf = (observed) => observed.wire?.complaints.map(({ check }) => check) ?? [];
export const textOf = (result) => result.payloads.map(({ data }) => Buffer.from(data).toString());
export const data = (...texts: string[]) => texts.map((text) => Buffer.from(text));
export const reply = (text: string) => ({ response: { case: "responseData", value: Buffer.from(text) } });

const contents = (value) => ({ data: { case: "binary", value: Buffer.from(value, "latin1") } });
/** A raw body: a string, or envelopes as `[flags, content, declared length]`. */
export const rawBody = (body) =>
  Array.isArray(body)
    ? {
        case: "stream",
        value: { items: body.map(([flags, text, length]) => ({ flags, length, payload: contents(text) })) },
      }
    : body && { case: "unary", value: contents(body) };

const SHAPES = {
  unary: [kit.StreamType.UNARY, kit.UnaryRequestSchema],
  get: [kit.StreamType.UNARY, kit.IdempotentUnaryRequestSchema],
  upload: [kit.StreamType.CLIENT_STREAM, kit.ClientStreamRequestSchema],
  download: [kit.StreamType.SERVER_STREAM, kit.ServerStreamRequestSchema],
  halfDuplex: [kit.StreamType.HALF_DUPLEX_BIDI_STREAM, kit.BidiStreamRequestSchema],
  fullDuplex: [kit.StreamType.FULL_DUPLEX_BIDI_STREAM, kit.BidiStreamRequestSchema],
};

/** Calls with the reference client. `respond` is the response definition, and `uploads` the data of each request. */
export function callAt(address, { shape = "unary", respond, uploads = [""], fields, serverScript, ...rest }) {
  const [streamType, schema] = SHAPES[shape];
  const script = serverScript && Buffer.from(toBinary(ServerScriptSchema, create(ServerScriptSchema, serverScript)));
  const requestMessages = uploads.map((text, index) => {
    const first = index === 0 && { responseDefinition: respond, fullDuplex: shape === "fullDuplex" };
    return anyPack(schema, create(schema, { requestData: Buffer.from(text), ...first }));
  });
  return invokeReference(
    create(kit.ClientCompatRequestSchema, {
      port: address.port,
      serverTlsCert: address.pemCert,
      httpVersion: 2,
      protocol: CONNECT,
      streamType,
      requestMessages,
      requestHeaders: headers({ ...fields, "x-parity-script": script?.toString("base64url") }),
      ...(shape === "get" && { method: "IdempotentUnary", useGetHttpMethod: true }),
      ...rest,
    }),
  );
}

/** Starts a reference server for each HTTP version. `call` gives what both sides saw. */
export async function referencePair(options = {}) {
  const waiting = new Map();
  const frames = [];
  const sink = (journal) => (journal.closed ? waiting.get(journal.attempt)?.(journal) : frames.push(journal));
  const start = (httpVersion) =>
    startReferenceServer(create(kit.ServerCompatRequestSchema, { httpVersion, ...options }), sink);
  const servers = { 1: await start(1), 2: await start(2) };
  closers.push(servers[1].close, servers[2].close);
  const journalOf = (attempt) => new Promise((resolve) => waiting.set(attempt, resolve));
  return {
    servers,
    openFrames: frames,
    journalOf,
    async call({ attempt = `call ${waiting.size}`, ...call }) {
      const journal = journalOf(attempt);
      const named = { "x-test-case-name": attempt };
      const rawRequest = call.rawRequest && { ...call.rawRequest, headers: headers({ ...named, ...call.fields }) };
      const result = await callAt(servers[call.httpVersion ?? 2], {
        ...call,
        rawRequest,
        fields: { ...named, ...call.fields },
      });
      return { result, journal: await journal };
    },
  };
}

/** Listens on loopback with a server that the test wrote. */
export async function listen(server) {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  closers.push(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { port: server.address().port, sockets };
}

/** The headers with which the runner tells the reference server what a client was asked to do. */
export const expecting = ({ httpVersion = 2, protocol = CONNECT, codec = 1, compression = 1, shape = "unary" }) => ({
  "x-expect-http-version": String(httpVersion),
  "x-expect-protocol": String(protocol),
  "x-expect-codec": String(codec),
  "x-expect-compression": String(compression),
  "x-expect-http-method": shape === "get" ? "GET" : "POST",
  "x-expect-tls": "false",
});
