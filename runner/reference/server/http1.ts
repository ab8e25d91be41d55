import http from "node:http";
import https from "node:https";
import type { Server } from "node:net";
import type { TlsOptions } from "node:tls";
import { type Fields, fieldsOfRaw } from "../../wire/fields.js";
import { http1Headers } from "../exchange.js";
import { MAX_HEADER_BYTES } from "../limits.js";
import { type AfterHeaders, ServerExchange } from "./exchange.js";

export function createHttp1Server(tls: TlsOptions | undefined, serve: (exchange: ServerExchange) => void): Server {
  // No timeouts: closing an idle connection would race with a client that is about to use it.
  const options = {
    maxHeaderSize: MAX_HEADER_BYTES,
    requestTimeout: 0,
    headersTimeout: 0,
    keepAliveTimeout: 0,
    noDelay: true,
  };
  const server = tls ? https.createServer({ ...options, ...tls }) : http.createServer(options);
  server.maxHeadersCount = 0;
  return server.on("request", (request, response) => serve(new Http1Exchange(request, response)));
}

class Http1Exchange extends ServerExchange {
  constructor(
    request: http.IncomingMessage,
    private readonly response: http.ServerResponse,
  ) {
    const { method = "", url = "", rawHeaders, socket } = request;
    super({ httpVersion: 1, verb: method, target: url, fields: fieldsOfRaw(rawHeaders), socket }, response);
    response.sendDate = false;
    request.on("data", (chunk: Buffer) => this.inbox.push(chunk));
    request.on("end", () => {
      if (request.rawTrailers.length > 0) this.trailers = fieldsOfRaw(request.rawTrailers);
      this.endOfRequest();
    });
    response.on("close", () => this.clientGone());
  }

  respond(status: number, fields: Fields, more: AfterHeaders): void {
    const headers = http1Headers(fields);
    if (more === "nothing" && !fields.has("content-length")) headers.push("content-length", "0");
    this.response.writeHead(status, headers);
    if (more === "nothing") this.response.end();
  }

  override flushHead(): void {
    this.response.flushHeaders();
  }

  override end(last?: Buffer): void {
    const trailers = [...(this.outgoingTrailers ?? [])];
    this.response.addTrailers(
      trailers.flatMap(([name, values]) => values.map((value): [string, string] => [name, value])),
    );
    this.response.end(last);
  }

  reset(): void {
    this.disconnect();
  }

  disconnect(): void {
    this.request.socket.destroySoon();
  }
}
