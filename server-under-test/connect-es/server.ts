import http from "node:http";
import http2 from "node:http2";
import https from "node:https";
import type { Server } from "node:net";
import type { TlsOptions } from "node:tls";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { HTTPVersion } from "../../runner/gen/connectrpc/conformance/v1/config_pb.js";
import type { ServerCompatRequest } from "../../runner/gen/connectrpc/conformance/v1/server_compat_pb.js";
import type { Listen } from "../../runner/kit/server-program.js";
import { listenOnLoopback } from "../shared/typescript/listen.js";
import { type ConnectEsServerOptions, conformanceRoutes, routerOptions } from "./routes.js";

/** A connect-es server, for `runServerProgram`. */
export function connectEsServer({ routes = conformanceRoutes, ...options }: ConnectEsServerOptions = {}): Listen {
  return async (request, journal) => {
    const handler = connectNodeAdapter({
      ...routerOptions(request.messageReceiveLimit, options),
      routes: routes(journal),
    });
    const address = await listenOnLoopback(createServer(request).on("request", handler));
    return { ...address, pemCert: request.useTls ? request.serverCreds?.cert : undefined };
  };
}

function createServer(request: ServerCompatRequest): Server {
  const isHttp2 = request.httpVersion === HTTPVersion.HTTP_VERSION_2;
  if (!request.useTls) return isHttp2 ? http2.createServer() : http.createServer();
  return isHttp2 ? http2.createSecureServer(tlsOptions(request)) : https.createServer(tlsOptions(request));
}

function tlsOptions({ serverCreds, clientTlsCert }: ServerCompatRequest): TlsOptions {
  if (!serverCreds) throw new Error("TLS was asked for without server_creds");
  const identity = { cert: Buffer.from(serverCreds.cert), key: Buffer.from(serverCreds.key) };
  return clientTlsCert.length > 0 ? { ...identity, ca: Buffer.from(clientTlsCert), requestCert: true } : identity;
}
