import { on, once } from "node:events";
import { type AddressInfo, connect, type Server, type Socket } from "node:net";
import type { TlsOptions } from "node:tls";
import { HTTPVersion } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import type { ServerCompatRequest } from "../../gen/connectrpc/conformance/v1/server_compat_pb.js";
import type { JournalSink, Listen } from "../../program/server-program.js";
import { MAX_BODY_BYTES, TLS_CURVES } from "../limits.js";
import { isPreflight, preflightFields, withCors } from "./cors.js";
import type { ServerExchange } from "./exchange.js";
import { createHttp1Server } from "./http1.js";
import { createHttp2Server } from "./http2.js";
import { IncomingRequest, type ServerState } from "./incoming-request.js";

interface ReferenceServer {
  readonly host: string;
  readonly port: number;
  /** Empty without TLS. */
  readonly pemCert: Uint8Array;
  /** Stops listening and drops every connection. */
  close(): void;
}

/** The reference server. It speaks all three protocols, on the one HTTP version that it is asked for. */
export const listenReference: Listen = async (request, journal) => {
  const { host, port, pemCert } = await startReferenceServer(request, journal);
  // A script may stop the listening, and a server program still has to wait for its SIGTERM.
  setInterval(() => {}, 2 ** 30);
  return { host, port, pemCert };
};

/** As `listenReference`, for a process that outlives its servers. */
export async function startReferenceServer(
  request: ServerCompatRequest,
  sink: JournalSink | undefined,
): Promise<ReferenceServer> {
  if (request.httpVersion === HTTPVersion.HTTP_VERSION_3) throw new Error("HTTP/3 is not supported");
  const receiveLimit = request.messageReceiveLimit || MAX_BODY_BYTES;
  const state: ServerState = {
    receiveLimit,
    traced: request.trace,
    brief: request.briefJournal,
    sink,
    attemptsSeen: new Set(),
    shutDown: () => void closeAndKeepPort(server, close),
  };
  const tls = request.useTls ? await tlsOptions(request) : undefined;
  const createServer = request.httpVersion === HTTPVersion.HTTP_VERSION_2 ? createHttp2Server : createHttp1Server;
  const server = createServer(tls, (exchange) => accept(exchange, state));
  const close = closerOf(server);
  const host = request.bindHost || "127.0.0.1";
  await once(server.listen({ host, port: request.bindPort, backlog: 4096 }), "listening");
  return { host, port: (server.address() as AddressInfo).port, pemCert: tls?.cert ?? new Uint8Array(), close };
}

function accept(exchange: ServerExchange, state: ServerState): void {
  const { request } = exchange;
  if (isPreflight(request)) exchange.respond(200, withCors(preflightFields(request), request), "nothing");
  else void new IncomingRequest(exchange, state).run();
}

async function tlsOptions({ serverCreds, clientTlsCert }: ServerCompatRequest): Promise<TlsOptions & { cert: Buffer }> {
  const { cert, key } =
    serverCreds ?? (await (await import("../../contract/certificates.js")).makeCredentials("server"));
  const own = { cert: Buffer.from(cert), key: Buffer.from(key), ecdhCurve: TLS_CURVES };
  if (clientTlsCert.length === 0) return own;
  return { ...own, ca: Buffer.from(clientTlsCert), requestCert: true, rejectUnauthorized: true };
}

/**
 * The case calls this port again. A server that had been given it meanwhile would answer, and obey the script by shutting
 * down too. The system holds a port back for a while after its server has closed a connection, so one is made for that.
 */
async function closeAndKeepPort(server: Server, close: () => void): Promise<void> {
  if (!server.listening) return;
  const { address: host, port } = server.address() as AddressInfo;
  const own = connect({ host, port }).on("error", close).resume();
  for await (const [accepted] of on(server, "connection")) if (accepted.remotePort === own.localPort) break;
  close();
}

function closerOf(server: Server): () => void {
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => sockets.add(socket.once("close", () => sockets.delete(socket))));
  return () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
}
