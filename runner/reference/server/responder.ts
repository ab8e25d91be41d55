// Writes a response as the protocol of the call has it.
import type { DescMessage } from "@bufbuild/protobuf";
import type { RawHTTPResponse } from "../../gen/connectrpc/conformance/v1/service_pb.js";
import { CutKind, type ServerScript } from "../../gen/rpcparity/v1/wire_pb.js";
import { type Compressor, SUPPORTED_COMPRESSIONS } from "../../wire/compression/index.js";
import { encodeEnvelope } from "../../wire/envelope.js";
import { type Fields, fieldsOfList, firstValue } from "../../wire/fields.js";
import { encodeStatus as encodeConnectError, httpStatusOf } from "../../wire/protocols/connect/status.js";
import { CONNECT_TRAILER_PREFIX, CONNECT_UNARY, GRPC, GRPC_WEB } from "../../wire/protocols/dialect.js";
import { encodeStatus } from "../../wire/protocols/grpc/status.js";
import type { Status } from "../../wire/status.js";
import { BodyWriter, frameMessage } from "../body-writer.js";
import { rawBody } from "../raw-body.js";
import type { Trace } from "../report.js";
import { withCors } from "./cors.js";
import type { AfterHeaders, ServerExchange } from "./exchange.js";
import { Http2Exchange } from "./http2.js";
import type { Route } from "./route.js";

/** Longer gRPC-Web trailers go in the body, out of reach of the client's limit on headers. */
const MAX_TRAILERS_ONLY_BYTES = 4096;
const BINARY_GRPC_WEB = /^application\/grpc-web(?!-text)/i;

interface ResponseFormat extends Route {
  readonly compressor: Compressor | undefined;
  readonly script: ServerScript | undefined;
}

export class Responder {
  /** The handler's own metadata. */
  readonly headers: Fields = new Map();
  readonly trailers: Fields = new Map();
  private readonly writer: BodyWriter;
  private started = false;
  private rawSent = false;
  /** A Connect unary reply waits here, since its trailers go out ahead of it. */
  private unaryBody: Buffer | undefined;

  constructor(
    private readonly exchange: ServerExchange,
    private readonly format: ResponseFormat,
    private readonly trace: Trace | undefined,
  ) {
    this.writer = new BodyWriter(exchange, format.script?.body, format.text);
  }

  get isCut(): boolean {
    return this.writer.isCut;
  }

  async sendHeaders(): Promise<void> {
    if (!this.started && (await this.start(200, this.headFields()))) this.exchange.flushHead();
  }

  async send(schema: DescMessage, message: Uint8Array): Promise<void> {
    const { dialect, codec, compressor } = this.format;
    const bytes = frameMessage(dialect, compressor, message);
    if (dialect === CONNECT_UNARY) this.unaryBody = bytes;
    else if (!this.started) await this.start(200, this.headFields());
    this.trace?.message("<", codec, schema, message, compressor !== undefined);
    if (dialect !== CONNECT_UNARY) await this.writer.write(bytes);
  }

  async finish(status: Status | undefined): Promise<void> {
    if (this.rawSent || this.isCut || this.exchange.over.tripped) return;
    const { dialect, script } = this.format;
    if (dialect === CONNECT_UNARY) return this.finishUnary(status);
    const ending = { status, trailers: this.trailers };
    const data = dialect.endFrame?.encodeEndFrame(ending);
    const bare = !this.started && this.headers.size === 0 && !script?.body;
    if (dialect === GRPC_WEB && bare && data && data.length <= MAX_TRAILERS_ONLY_BYTES) {
      await this.start(200, new Map([...this.headFields(), ...encodeStatus(ending)]), "nothing");
      return;
    }
    if (!this.started) await this.start(200, this.headFields());
    if (data) this.trace?.bytes("<", "end frame", data);
    else this.setTrailers(encodeStatus(ending));
    await this.writer.end(data && encodeEnvelope(dialect.endFrame?.flag ?? 0, data));
  }

  async sendRaw(raw: RawHTTPResponse): Promise<void> {
    const { exchange } = this;
    const status = raw.statusCode || 200;
    const fields = fieldsOfList(raw.headers);
    const trailers = fieldsOfList(raw.trailers);
    const body = await rawBody(raw.body);
    // A client that asked for the text format may read no other, so it gets the same gRPC-Web response in that one.
    const type = firstValue(fields, "content-type") ?? "";
    const asText = this.format.text && BINARY_GRPC_WEB.test(type);
    if (asText) fields.set("content-type", [type.replace(BINARY_GRPC_WEB, "$&-text")]);
    if (trailers.size > 0) fields.set("trailer", [[...trailers.keys()].join(", ")]);
    const more = trailers.size > 0 ? "trailers" : body.some(({ length }) => length > 0) ? "body" : "nothing";
    if (status > 599 && exchange instanceof Http2Exchange) {
      this.trace?.fields("<", `status ${status}`, fields);
      this.setTrailers(trailers);
      exchange.respondWithOddStatus(status, withCors(fields, exchange.request), Buffer.concat(body));
    } else if ((await this.start(status, fields, more)) && more !== "nothing") {
      const writer = new BodyWriter(exchange, this.format.script?.body, asText);
      for (const item of body) {
        this.trace?.bytes("<", "raw", item);
        await writer.write(item);
      }
      this.setTrailers(trailers);
      await writer.end();
    }
    this.rawSent = true;
  }

  private async finishUnary(status: Status | undefined): Promise<void> {
    const fields = this.headFields();
    for (const [name, values] of this.trailers) fields.set(CONNECT_TRAILER_PREFIX + name, values);
    const body = status ? Buffer.from(JSON.stringify(encodeConnectError(status))) : this.unaryBody;
    if (status) fields.set("content-type", ["application/json"]).delete(CONNECT_UNARY.encodingHeader);
    if (!this.format.script?.body) fields.set("content-length", [String(body?.length ?? 0)]);
    await this.start(status ? httpStatusOf(status.code) : 200, fields);
    if (status && body) this.trace?.bytes("<", "body", body);
    await this.writer.end(body);
  }

  private headFields(): Fields {
    const { dialect, contentType, compressor } = this.format;
    const fields: Fields = new Map([
      ["content-type", [contentType]],
      [dialect.acceptHeader, [SUPPORTED_COMPRESSIONS]],
    ]);
    if (compressor) fields.set(dialect.encodingHeader, [compressor.name]);
    for (const [name, values] of this.headers) fields.set(name, values);
    return fields;
  }

  /** A body that the script cuts gets no trailers. */
  private setTrailers(trailers: Fields): void {
    if (trailers.size === 0 || this.format.script?.body?.cut) return;
    this.trace?.fields("<", "trailers", trailers);
    this.exchange.outgoingTrailers = trailers;
  }

  /** False if the script stopped the response before it began. */
  private async start(status: number, fields: Fields, more?: AfterHeaders): Promise<boolean> {
    const { exchange, format } = this;
    const cut = format.script?.body?.cut;
    if (format.script?.gracefulGoaway) await exchange.goaway();
    if (cut?.beforeHeaders) {
      // No response ends in good order without its headers.
      await this.writer.cut(cut.kind > CutKind.END ? cut : { ...cut, kind: CutKind.RESET });
    } else {
      this.trace?.fields("<", `status ${status}`, fields);
      const follows = more ?? (format.dialect === GRPC ? "trailers" : "body");
      exchange.respond(status, withCors(fields, exchange.request), cut && follows !== "nothing" ? "trailers" : follows);
      if (cut) {
        exchange.flushHead();
        await new Promise(setImmediate);
      }
    }
    this.started = true;
    return !cut?.beforeHeaders;
  }
}
