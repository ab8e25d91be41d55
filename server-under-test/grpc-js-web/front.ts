import type { EventEmitter } from "node:events";
import http2 from "node:http2";
import { relay, type WebRequest, type WebResponse } from "./relay.js";

const GRPC_WEB_TYPE = /^application\/grpc-web(-text)?(?=$|[+;])/;

/** Serves gRPC-Web, to browsers too, by calling the gRPC server at `backendUrl`. */
export function grpcWebFront(backendUrl: string): (request: WebRequest, response: WebResponse) => void {
  const backends = new WeakMap<EventEmitter, http2.ClientHttp2Session>();

  // One backend connection for each of the client's, so a call can break no more here than it could there.
  function backendFor(request: WebRequest): http2.ClientHttp2Session {
    const connection: EventEmitter = ("stream" in request && request.stream.session) || request.socket;
    const known = backends.get(connection);
    if (known && !known.closed && !known.destroyed) return known;
    // Each of its streams fails too, and reports it.
    const backend = http2.connect(backendUrl).on("error", () => {});
    connection.once("close", () => backend.close());
    backends.set(connection, backend);
    return backend;
  }

  return (request, response) => {
    const { origin, "content-type": contentType = "", "access-control-request-headers": asked = "" } = request.headers;
    const [family, textSuffix] = GRPC_WEB_TYPE.exec(contentType) ?? [];
    if (origin) response.setHeader("access-control-allow-origin", origin);
    if (request.method === "OPTIONS") {
      response.writeHead(204, { "access-control-allow-methods": "POST", "access-control-allow-headers": asked }).end();
    } else if (request.method !== "POST") {
      response.writeHead(405, { allow: "OPTIONS, POST" }).end();
    } else if (!family) {
      response.writeHead(415).end();
    } else {
      relay(request, response, backendFor(request), { family, isText: textSuffix !== undefined });
    }
  };
}
