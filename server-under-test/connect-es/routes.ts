import { ConnectError, type ConnectRouter, type ConnectRouterOptions, type HandlerContext } from "@connectrpc/connect";
import { compressionBrotli, compressionGzip } from "@connectrpc/connect-node";
import { conformanceRegistry } from "../../runner/contract/registry.js";
import { ConformanceService, type Error as Status } from "../../runner/gen/connectrpc/conformance/v1/service_pb.js";
import type { JournalSink } from "../../runner/program/server-program.js";
import { appendHeaderList, type HeaderList, toHeaderList } from "../shared/typescript/header-list.js";
import { playReplyStream, playSingleReply, type ServerCall } from "../shared/typescript/script-player.js";

/** How the handlers are hosted, behind a socket or in-process. The rest goes to connect-es as it is. */
export interface ConnectEsServerOptions extends ConnectRouterOptions {
  /** Takes the place of `conformanceRoutes`. */
  routes?: typeof conformanceRoutes;
}

/** The handlers of ConformanceService. They write their journals to `journal`, if it is given. */
export function conformanceRoutes(journal?: JournalSink): (router: ConnectRouter) => void {
  return (router) =>
    router.service(ConformanceService, {
      unary: (request, context) => playSingleReply(serverCall(context), request, journal),
      idempotentUnary: (request, context) => playSingleReply(serverCall(context), request, journal),
      clientStream: (requests, context) => playSingleReply(serverCall(context), requests, journal),
      serverStream: (request, context) => playReplyStream(serverCall(context), request, journal),
      bidiStream: (requests, context) => playReplyStream(serverCall(context), requests, journal),
    });
}

export function routerOptions(receiveLimit: number, overrides: ConnectRouterOptions): ConnectRouterOptions {
  return {
    // The default behind a socket. In-process there would be none.
    acceptCompression: [compressionGzip, compressionBrotli],
    jsonOptions: { registry: conformanceRegistry },
    readMaxBytes: receiveLimit || undefined,
    ...overrides,
  };
}

function serverCall(context: HandlerContext): ServerCall {
  const { signal } = context;
  const timeoutMs = context.timeoutMs();
  return {
    requestSchema: context.method.input,
    requestHeaders: toHeaderList(context.requestHeader),
    timeoutMs: timeoutMs === undefined ? undefined : BigInt(timeoutMs),
    queryParams: context.requestMethod === "GET" ? toHeaderList(new URL(context.url).searchParams) : undefined,
    onCancel: (listener) => (signal.aborted ? listener() : signal.addEventListener("abort", listener)),
    setHeaders: (headers) => appendHeaderList(context.responseHeader, headers),
    setTrailers: (trailers) => appendHeaderList(context.responseTrailer, trailers),
    toError,
  };
}

function toError({ code, message = "", details }: Status, trailers: HeaderList): ConnectError {
  const error = new ConnectError(message, code as number, appendHeaderList(new Headers(), trailers));
  error.details = details.map(({ typeUrl, value }) => ({ type: typeUrl.slice(typeUrl.lastIndexOf("/") + 1), value }));
  return error;
}
