// OTLP's two protocols on one loopback port: plain requests over HTTP/1.1 or HTTP/2, and gRPC.
import { once } from "node:events";
import * as http from "node:http";
import * as http2 from "node:http2";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { Code } from "../../../gen/connectrpc/conformance/v1/config_pb.js";
import { decompress, isKnownCompression, loadCompressor } from "../../../wire/compression/index.js";
import { EnvelopeDecoder, encodeEnvelope, FLAG_COMPRESSED } from "../../../wire/envelope.js";
import { encodeStatus } from "../../../wire/protocols/grpc/status.js";
import { CallFailure } from "../../../wire/status.js";
import type { Encoding } from "./otlp-decode.js";

const MAX_EXPORT_BYTES = 16 * 1024 * 1024;
const HTTP2_PREFACE = "PRI";

export type Signal = "spans" | "metrics";

const SIGNALS = new Map<string, Signal | "not compared">([
  ["/v1/traces", "spans"],
  ["/v1/metrics", "metrics"],
  ["/v1/logs", "not compared"],
  ["/v1development/profiles", "not compared"],
  ["/opentelemetry.proto.collector.trace.v1.TraceService/Export", "spans"],
  ["/opentelemetry.proto.collector.metrics.v1.MetricsService/Export", "metrics"],
  ["/opentelemetry.proto.collector.logs.v1.LogsService/Export", "not compared"],
  ["/opentelemetry.proto.collector.profiles.v1development.ProfilesService/Export", "not compared"],
]);

const ENCODINGS = new Map<string, Encoding>([
  ["application/x-protobuf", "protobuf"],
  ["application/json", "json"],
  ["application/grpc", "protobuf"],
  ["application/grpc+proto", "protobuf"],
]);

type Request = http.IncomingMessage | http2.Http2ServerRequest;
type Response = http.ServerResponse | http2.Http2ServerResponse;

interface ExportSink {
  /** Throws to refuse the export. */
  accept(signal: Signal, message: Buffer, encoding: Encoding): void;
  /** Something came that could not be read. */
  refuse(cause: string): void;
  /** A sender went away in the middle of an export. */
  lose(cause: string): void;
}

export class OtlpServer {
  private readonly listener = createServer({ noDelay: true }, (socket) => this.route(socket));
  private readonly http1 = http.createServer((request, response) => void this.answer(request, response));
  private readonly http2 = http2.createServer((request, response) => void this.answer(request, response));
  private readonly sockets = new Set<Socket>();

  constructor(private readonly sink: ExportSink) {
    this.http1.on("clientError", (error: NodeJS.ErrnoException, socket) => {
      this.connectionFailed(error, "HTTP/1.1 or HTTP/2 without TLS");
      socket.destroy();
    });
    this.http2.on("sessionError", (error) => this.connectionFailed(error, "valid HTTP/2"));
  }

  get url(): string {
    return `http://127.0.0.1:${(this.listener.address() as AddressInfo).port}`;
  }

  async listen(): Promise<void> {
    await once(this.listener.listen(0, "127.0.0.1"), "listening");
  }

  async close(): Promise<void> {
    const closed = once(this.listener.close(), "close");
    for (const socket of this.sockets) socket.destroy();
    await closed;
  }

  /** Without TLS nothing negotiates the version, so the first bytes decide. */
  private route(socket: Socket): void {
    this.sockets.add(socket);
    socket.on("close", () => this.sockets.delete(socket)).on("error", () => socket.destroy());
    const choose = (): void => {
      const start: Buffer | null = socket.read(HTTP2_PREFACE.length);
      if (start === null) return;
      socket.off("readable", choose).unshift(start);
      (start.toString() === HTTP2_PREFACE ? this.http2 : this.http1).emit("connection", socket);
    };
    socket.on("readable", choose);
  }

  /** A connection that merely ends is how every exporter leaves. An export that this cuts short is reported as lost. */
  private connectionFailed({ code = "", message }: NodeJS.ErrnoException, expected: string): void {
    if (["ECONNRESET", "EPIPE", "HPE_INVALID_EOF_STATE"].includes(code)) return;
    this.sink.refuse(`a connection does not speak ${expected} (${message})`);
  }

  private async answer(request: Request, response: Response): Promise<void> {
    const type = (request.headers["content-type"] ?? "").replace(/\s*;.*/, "").toLowerCase();
    const grpc = type.startsWith("application/grpc");
    const path = (request.url ?? "").replace(/\?.*/, "");
    let failure: CallFailure | undefined;
    try {
      const body = await readBody(request);
      const signal = request.method === "POST" ? SIGNALS.get(path) : undefined;
      if (signal === undefined) throw new Error(`OTLP has no ${request.method} request to this path`);
      const encoding = ENCODINGS.get(type);
      if (encoding === undefined) throw new Error(`its content type is ${JSON.stringify(type)}`);
      if (signal !== "not compared") {
        const message = await (grpc
          ? unframe(body, request.headers["grpc-encoding"])
          : inflate(body, request.headers["content-encoding"]));
        this.sink.accept(signal, message, encoding);
      }
    } catch (reason) {
      // Neither this code nor HTTP's 400 lets an exporter try again.
      failure = new CallFailure(Code.INVALID_ARGUMENT, (reason as Error).message);
      if (request.aborted) this.sink.lose(`${path}: its sender broke it off`);
      else this.sink.refuse(`${path}: ${failure.message}`);
    }
    if (grpc) answerGrpc(response, failure);
    else answerHttp(response, type, failure);
  }
}

/** Reads to the end even past the limit, so that the sender is still there for the answer. */
async function readBody(request: Request): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of request) {
    length += chunk.length;
    if (length <= MAX_EXPORT_BYTES) chunks.push(chunk);
  }
  if (length > MAX_EXPORT_BYTES) throw new Error(`it is larger than ${MAX_EXPORT_BYTES} bytes`);
  return Buffer.concat(chunks);
}

function unframe(body: Buffer, compression: string | string[] | undefined): Buffer | Promise<Buffer> {
  const envelopes = new EnvelopeDecoder();
  envelopes.push(body);
  const [only, further] = [envelopes.next(), envelopes.next()];
  if (further) throw new Error("it holds more than one message");
  envelopes.end();
  if (!only) throw new Error("it holds no message");
  return only.flags & FLAG_COMPRESSED ? inflate(only.data, compression) : only.data;
}

async function inflate(data: Buffer, compression: string | string[] = "identity"): Promise<Buffer> {
  const name = String(compression).toLowerCase();
  if (!isKnownCompression(name)) throw new Error(`it is compressed with ${JSON.stringify(name)}, which is unknown`);
  const compressor = await loadCompressor(name);
  return compressor ? decompress(compressor, data, MAX_EXPORT_BYTES) : data;
}

function answerHttp(response: Response, type: string, failure: CallFailure | undefined): void {
  response.statusCode = failure ? 400 : 200;
  if (!failure) response.setHeader("content-type", type);
  response.end(!failure && type === "application/json" ? "{}" : "");
}

function answerGrpc(response: Response, status: CallFailure | undefined): void {
  response.setHeader("content-type", "application/grpc");
  response.addTrailers(Object.fromEntries(encodeStatus({ status, trailers: new Map() })));
  response.end(status ? "" : encodeEnvelope(0, new Uint8Array()));
}
