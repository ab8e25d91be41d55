// One gRPC-Web call, passed on as a gRPC call. Messages go through unread.
import type { IncomingHttpHeaders, IncomingMessage, OutgoingHttpHeaders } from "node:http";
import type { ClientHttp2Session, ClientHttp2Stream, Http2ServerRequest } from "node:http2";
import type { Writable } from "node:stream";
import { encodeEnvelope, FLAG_TRAILERS } from "../../runner/wire/envelope.js";
import { type Fields, fieldsOfRaw } from "../../runner/wire/fields.js";
import { encodeStatus, hasStatus } from "../../runner/wire/protocols/grpc/status.js";
import { encodeTrailerBlock } from "../../runner/wire/protocols/grpc-web/end-frame.js";
import { encodeText, TextBodyDecoder } from "../../runner/wire/protocols/grpc-web/text.js";
import { statusOfReset } from "../../runner/wire/status.js";

export type WebRequest = IncomingMessage | Http2ServerRequest;

/** What the responses of node:http and node:http2 have in common. */
export interface WebResponse extends Writable {
  readonly headersSent: boolean;
  setHeader(name: string, value: string): unknown;
  writeHead(status: number, headers?: OutgoingHttpHeaders): Writable;
  flushHeaders?(): void;
}

interface Format {
  /** The content type up to its codec. */
  family: string;
  isText: boolean;
}

const GRPC_TYPE = "application/grpc";
/** They describe the client's connection or body, and most are illegal in HTTP/2. */
const HOP_HEADERS =
  /^(:.*|host|(proxy-)?connection|keep-alive|upgrade|http2-settings|transfer-encoding|content-length)$/;

export function relay(request: WebRequest, response: WebResponse, backend: ClientHttp2Session, format: Format): void {
  // A signal resets the stream outright. `close` would half-close first, and a cut upload would look whole.
  const cancel = new AbortController();
  const call = backend.request(grpcHeaders(request, format), { signal: cancel.signal });
  response.once("close", () => cancel.abort());
  relayRequestBody(request, call, format);
  relayResponse(call, response, format, request.headers);
}

function grpcHeaders({ url, headers }: WebRequest, { family }: Format): OutgoingHttpHeaders {
  return {
    ...Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADERS.test(name))),
    ":method": "POST",
    ":path": url,
    "content-type": headers["content-type"]?.replace(family, GRPC_TYPE),
    te: "trailers",
  };
}

function relayRequestBody(request: WebRequest, call: ClientHttp2Stream, { isText }: Format): void {
  const text = isText ? new TextBodyDecoder() : undefined;
  request.on("data", (chunk: Buffer) => {
    try {
      if (call.writable && !call.write(text?.push(chunk) ?? chunk)) request.pause();
    } catch {
      call.destroy(new Error("the body is not base64 text"));
    }
  });
  request.once("end", () => {
    // On HTTP/2 a request that was reset ends too.
    if (!request.aborted && call.writable) call.end(text?.end());
  });
  call.on("drain", () => request.resume()).once("close", () => request.resume());
}

function relayResponse(
  call: ClientHttp2Stream,
  response: WebResponse,
  format: Format,
  { origin }: IncomingHttpHeaders,
): void {
  const write = (bytes: Buffer): boolean => response.write(format.isText ? encodeText(bytes) : bytes);
  const writeHead = (status: number, fields: Fields): void => {
    const contentType = (fields.get("content-type")?.[0] ?? GRPC_TYPE).replace(GRPC_TYPE, format.family);
    const exposed = origin && { "access-control-expose-headers": [...fields.keys()].join(", ") };
    response.writeHead(status, { ...Object.fromEntries(fields), "content-type": contentType, ...exposed });
  };
  let trailers: Fields | undefined;
  let trailersOnly = false;

  call.once("response", (headers, _flags: number, raw: string[] = []) => {
    const fields = fieldsOfRaw(raw);
    trailersOnly = hasStatus(fields);
    writeHead(headers[":status"] ?? 200, fields);
    if (!trailersOnly) response.flushHeaders?.();
  });
  call.on("data", (chunk: Buffer) => write(chunk) || call.pause());
  response.on("drain", () => call.resume());
  call.once("trailers", (_headers, _flags: number, raw: string[] = []) => {
    trailers = fieldsOfRaw(raw);
  });

  const finish = (): void => {
    if (response.writableEnded) return;
    trailers ??= encodeStatus({ status: statusOfReset(call.rstCode), trailers: new Map() });
    if (!response.headersSent) writeHead(200, trailers);
    else if (!trailersOnly) write(encodeEnvelope(FLAG_TRAILERS, encodeTrailerBlock(trailers)));
    response.end();
  };
  call.once("end", finish).on("error", finish);
}
