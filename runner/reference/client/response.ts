// Reads a response as the protocol of the call has it, and checks it on the way.
import { Code } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import { type Complain, quote } from "../../wire/checks.js";
import { isKnownCompression, loadCompressor } from "../../wire/compression/index.js";
import { checkBinaryFields, type Fields, firstValue, listElements } from "../../wire/fields.js";
import { parseErrorBody } from "../../wire/protocols/connect/status.js";
import {
  CONNECT_STREAM,
  CONNECT_TRAILER_PREFIX,
  CONNECT_UNARY,
  type ContentType,
  GRPC,
  GRPC_WEB,
  parseContentType,
} from "../../wire/protocols/dialect.js";
import { hasStatus, parseStatus } from "../../wire/protocols/grpc/status.js";
import { CallFailure, type Status, statusOfHttp, Violation } from "../../wire/status.js";
import { type Frame, FrameReader, readBareBody } from "../body-reader.js";
import { MAX_BODY_BYTES } from "../limits.js";
import type { CallReport } from "../report.js";
import type { ClientExchange, ResponseHead } from "./exchange.js";
import type { RequestPlan } from "./plan.js";

export class ResponseReader {
  head: ResponseHead | undefined;
  headers: Fields = new Map();
  trailers: Fields = new Map();
  private type: ContentType | undefined;
  private readonly limit: number;

  constructor(
    private readonly plan: RequestPlan,
    private readonly exchange: ClientExchange,
    private readonly report: CallReport,
  ) {
    this.limit = plan.request.messageReceiveLimit || MAX_BODY_BYTES;
  }

  /** Yields each reply, and returns the status if the server sent an error. Throws CallFailure for any other. */
  async *replies(): AsyncGenerator<Frame, Status | undefined> {
    const head = await this.exchange.head;
    if (!head) {
      await this.exchange.inbox.read();
      throw new CallFailure(Code.INTERNAL, "the stream ended with no response");
    }
    this.readHead(head);
    if (head.status !== 200) return await this.readHttpError(head);
    this.checkContentType(head);
    const compressor = await this.compressorOf(head);
    const { dialect } = this.plan;
    if (dialect === CONNECT_UNARY) {
      yield await readBareBody(this.exchange.inbox, { compressor, limit: this.limit });
      return undefined;
    }
    const format = { compressor, limit: this.limit, endFlag: dialect.endFrame?.flag, text: this.type?.text };
    const reader = new FrameReader(this.exchange.inbox, format);
    for (let frame = await reader.next(); frame; frame = await reader.next()) {
      if (frame.last) return await this.readEndFrame(frame, reader, compressor !== undefined);
      yield frame;
    }
    return this.readWithoutEndFrame(head);
  }

  /** The checks that need all the metadata. Call once, however the call ended. */
  checkMetadata(): void {
    const { trailers } = this.exchange;
    const { complain, trace } = this.report;
    if (trailers) trace?.fields("<", "trailers", trailers);
    if (trailers?.size && this.type?.dialect !== GRPC) {
      complain("response-trailers", `the response has the HTTP trailers ${quote([...trailers.keys()])}`);
    }
    checkBinaryFields(this.headers, complain);
    checkBinaryFields(this.trailers, complain);
  }

  private readHead(head: ResponseHead): void {
    this.head = head;
    this.report.trace?.fields("<", `status ${head.status}`, head.fields);
    this.type = parseContentType(firstValue(head.fields, "content-type"));
    if (this.plan.dialect !== CONNECT_UNARY) {
      this.headers = head.fields;
      return;
    }
    for (const [name, values] of head.fields) {
      if (name.startsWith(CONNECT_TRAILER_PREFIX)) this.trailers.set(name.slice(CONNECT_TRAILER_PREFIX.length), values);
      else this.headers.set(name, values);
    }
  }

  private checkContentType({ fields }: ResponseHead): void {
    const { dialect, codec, request } = this.plan;
    if (this.type?.dialect === dialect && this.type.codec === codec) return;
    const code = this.type?.dialect === dialect ? Code.INTERNAL : Code.UNKNOWN;
    const message = `the content type is ${quote(firstValue(fields, "content-type"))}`;
    // A raw request may itself have named another type.
    throw request.rawRequest ? new CallFailure(code, message) : new Violation("response-content-type", message, code);
  }

  private compressorOf({ fields }: ResponseHead, dialect = this.plan.dialect): ReturnType<typeof loadCompressor> {
    const name = firstValue(fields, dialect.encodingHeader)?.toLowerCase() || "identity";
    if (name === "identity" || name === this.plan.compression) return loadCompressor(name);
    const sent = this.plan.fields;
    const offered = listElements([
      ...(sent.get(dialect.acceptHeader) ?? []),
      ...(sent.get(dialect.encodingHeader) ?? []),
    ]);
    if (offered.includes(name) && isKnownCompression(name)) return loadCompressor(name);
    const message = `the encoding ${quote(name)} was not offered`;
    // gRPC lets a server name any encoding, as long as it does not use one that the client lacks.
    const allowed = offered.includes(name) || dialect === GRPC || dialect === GRPC_WEB;
    throw allowed ? new CallFailure(Code.INTERNAL, message) : new Violation("response-encoding", message);
  }

  private async readHttpError(head: ResponseHead): Promise<Status> {
    const { type, report } = this;
    const inferred = statusOfHttp(head.status);
    const isJson = type?.dialect === CONNECT_UNARY && type.codec === "json";
    if (type?.dialect === CONNECT_STREAM)
      report.complain("connect-stream-http-status", `the HTTP status is ${head.status}`);
    const body = await this.readErrorBody(head, isJson);
    if (!body) return inferred;
    if (body.length > 0) report.trace?.bytes("<", "body", body);
    if (type?.dialect === GRPC) parseStatus(this.exchange.trailers ?? head.fields, report.complain);

    const contentType = firstValue(head.fields, "content-type");
    if (isJson) {
      const status = parseErrorBody(
        body,
        head.status,
        contentType === "application/json" ? report.complain : report.complainBeyondCompat,
      );
      return this.plan.dialect === CONNECT_UNARY ? status : inferred;
    }
    // Any other body may come from the HTTP server or a proxy, which Connect's rules do not bind.
    if (
      this.plan.dialect === CONNECT_UNARY &&
      /^\s*\{.*"code"\s*:\s*"[a-z_]+"/s.test(body.toString("latin1", 0, 1000))
    ) {
      report.complain("connect-error-content-type", `an error has the content type ${quote(contentType)}`);
    }
    return inferred;
  }

  /** Undefined if it cannot be read, which leaves the HTTP status to go by. */
  private async readErrorBody(head: ResponseHead, decompressed: boolean): Promise<Buffer | undefined> {
    try {
      const compressor = decompressed ? await this.compressorOf(head, CONNECT_UNARY) : undefined;
      return (await readBareBody(this.exchange.inbox, { compressor, limit: MAX_BODY_BYTES })).data;
    } catch (error) {
      if (!(error instanceof CallFailure) || this.exchange.abortedWith) throw error;
      if (error instanceof Violation) this.report.complain(error.check, error.message);
      return undefined;
    }
  }

  private async readEndFrame(
    { data, compressed }: Frame,
    reader: FrameReader,
    encoded: boolean,
  ): Promise<Status | undefined> {
    const { report } = this;
    report.trace?.bytes("<", compressed ? "end frame, decompressed" : "end frame", data);
    const overlookedByCompat = data.length === 0 || (encoded && !compressed);
    const complain: Complain = overlookedByCompat ? report.complainBeyondCompat : report.complain;
    const ending = this.plan.dialect.endFrame?.parseEndFrame(data, complain);
    this.trailers = ending?.trailers ?? this.trailers;
    // The call is complete, so losing the stream now takes nothing from it.
    const more = await reader.next().catch((error) => error instanceof Violation);
    if (more) throw new Violation("response-end", "the body goes on after the end frame");
    return ending?.status;
  }

  private readWithoutEndFrame(head: ResponseHead): Status | undefined {
    const { dialect } = this.plan;
    const { inbox, trailers } = this.exchange;
    const { complain, complainBeyondCompat } = this.report;
    const awaitsTrailers = dialect === GRPC && head.endsStream === false;
    const onlyHeaders = dialect !== CONNECT_STREAM && inbox.bytesReceived === 0 && !trailers?.size;
    if (onlyHeaders && (!awaitsTrailers || hasStatus(head.fields))) {
      if (awaitsTrailers) complain("grpc-trailers-only-end", "the status is in headers that do not end the stream");
      // Trailers-only: the one block holds headers and trailers alike, and nothing tells them apart.
      this.trailers = head.fields;
      return parseStatus(this.trailers, complain);
    }
    if (dialect !== GRPC) throw new Violation("response-end", "the body has no end frame");
    this.trailers = trailers ?? this.trailers;
    return parseStatus(this.trailers, this.trailers.size > 0 ? complain : complainBeyondCompat);
  }
}
