import http from "node:http";
import http2 from "node:http2";
import https from "node:https";
import type { Server } from "node:net";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { HTTPVersion } from "../../runner/gen/connectrpc/conformance/v1/config_pb.js";
import type { Listen } from "../../runner/program/server-program.js";
import { listenOnLoopback, type TlsFiles, tlsFiles } from "../shared/typescript/listen.js";
import { type ConnectEsServerOptions, conformanceRoutes, routerOptions } from "./routes.js";

/** A connect-es server, for `runServerProgram`. */
export function connectEsServer({ routes = conformanceRoutes, ...options }: ConnectEsServerOptions = {}): Listen {
  return async (request, journal) => {
    const handler = connectNodeAdapter({
      ...routerOptions(request.messageReceiveLimit, options),
      routes: routes(journal),
    });
    const tls = tlsFiles(request);
    const address = await listenOnLoopback(createServer(request.httpVersion, tls).on("request", handler));
    return { ...address, pemCert: tls?.cert };
  };
}

function createServer(version: HTTPVersion, tls: TlsFiles | undefined): Server {
  if (version === HTTPVersion.HTTP_VERSION_2) return tls ? http2.createSecureServer(tls) : http2.createServer();
  return tls ? https.createServer(tls) : http.createServer();
}
