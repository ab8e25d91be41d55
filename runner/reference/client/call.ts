// One attempt at a call: the sequence of sends, reads, pauses and cancels that the request asks for.
import { create } from "@bufbuild/protobuf";
import { givesOneReply, takesOneRequest } from "../../contract/methods.js";
import { waitOutStall } from "../../contract/running-time.js";
import {
  type ClientResponseResult,
  ClientResponseResultSchema,
} from "../../gen/connectrpc/conformance/v1/client_compat_pb.js";
import { Code, StreamType } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import { type ConformancePayload, ConformancePayloadSchema } from "../../gen/connectrpc/conformance/v1/service_pb.js";
import { decodeMessage } from "../../wire/codec.js";
import { listOfFields } from "../../wire/fields.js";
import { CallFailure, type Status, Violation } from "../../wire/status.js";
import type { Frame } from "../body-reader.js";
import { BodyWriter } from "../body-writer.js";
import { startTimer } from "../latch.js";
import { CallReport } from "../report.js";
import { CANCELLED, type ClientExchange } from "./exchange.js";
import type { RequestPlan } from "./plan.js";
import { ResponseReader } from "./response.js";
import { ClientScriptChecks } from "./script-checks.js";

const DEADLINE_PASSED = new CallFailure(Code.DEADLINE_EXCEEDED, "the deadline passed at the client");

export class Call {
  private readonly report: CallReport;
  private readonly writer: BodyWriter;
  private readonly response: ResponseReader;
  private readonly replies: AsyncGenerator<Frame, Status | undefined>;
  private readonly scriptChecks: ClientScriptChecks;
  private readonly payloads: ConformancePayload[] = [];
  private readonly timers: NodeJS.Timeout[] = [];
  private readonly startedAt = performance.now();
  private sent = 0;
  private ended = false;
  private status: Status | undefined;

  constructor(
    private readonly plan: RequestPlan,
    private readonly exchange: ClientExchange,
  ) {
    this.report = new CallReport(plan.request.trace);
    this.writer = new BodyWriter(exchange, plan.request.clientScript?.body);
    this.response = new ResponseReader(plan, exchange, this.report);
    this.replies = this.response.replies();
    this.scriptChecks = new ClientScriptChecks(plan, exchange, this.report);
  }

  async run(): Promise<ClientResponseResult> {
    const { request, verb, path, fields } = this.plan;
    this.report.trace?.fields(">", `${verb} ${path}`, fields);
    if (request.timeoutMs !== undefined && !request.clientScript?.ignoreDeadline) {
      this.abortAfter(request.timeoutMs, DEADLINE_PASSED);
    }
    try {
      await this.send();
      while (await this.receive());
      if (this.status) await this.checkUpload();
      if (!this.status && this.payloads.length === 0 && givesOneReply(this.plan.method)) throw wrongCount("no reply");
    } catch (error) {
      if (!(error instanceof CallFailure)) throw error;
      this.fail(error);
    } finally {
      for (const timer of this.timers) clearTimeout(timer);
      this.scriptChecks.conclude();
      this.exchange.release(this.ended && !this.status);
    }
    return this.result();
  }

  private async send(): Promise<void> {
    const { request, method, body = [] } = this.plan;
    const timing = request.cancel?.cancelTiming;
    const streamed = !takesOneRequest(method) && !request.rawRequest;
    if (streamed) await this.sendStream(body);
    else for (const message of body.slice(0, -1)) await this.writer.write(this.noteSent(message));
    if (this.exchange.over.tripped) return;

    if (streamed && timing?.case === "beforeCloseSend") return this.cancelOnceFlushed(0);
    const last = streamed ? undefined : body.at(-1);
    await this.writer.end(last && this.noteSent(last));
    this.report.trace?.line(">", this.writer.isCut ? "cut by the script" : "end");
    if (timing && timing.case !== "afterNumResponses") {
      await this.cancelOnceFlushed(timing.case === "afterCloseSendMs" ? timing.value : 0);
    }
  }

  private async sendStream(body: readonly Buffer[]): Promise<void> {
    const { requestDelayMs, streamType } = this.plan.request;
    const { over } = this.exchange;
    this.exchange.sendHead();
    for (const message of body) {
      if (requestDelayMs > 0) await over.sleep(requestDelayMs);
      if (over.tripped) return;
      await this.writer.write(this.noteSent(message));
      if (this.writer.isCut) return;
      if (streamType === StreamType.FULL_DUPLEX_BIDI_STREAM && !(await this.receive())) return;
    }
  }

  /** This client reads while it sends. One that sends first, as most blocking APIs do, would hang here for good. */
  private async checkUpload(): Promise<void> {
    const { request, method } = this.plan;
    if (takesOneRequest(method) || request.rawRequest || request.clientScript?.body) return;
    if (await this.exchange.strandsUpload()) {
      this.report.complain(
        "upload-stranded",
        "the upload is neither read nor reset, so a client that is still sending never gets the answer",
      );
    }
  }

  private noteSent(bytes: Buffer): Buffer {
    const { messages, codec, method, compression } = this.plan;
    const message = messages[this.sent++];
    if (message) this.report.trace?.message(">", codec, method.input, message, compression !== "identity");
    else this.report.trace?.bytes(">", "raw", bytes);
    return bytes;
  }

  /** Waits for the flush, or the server might never hear of the call whose cancellation it is meant to see. */
  private async cancelOnceFlushed(delayMs: number): Promise<void> {
    await this.writer.flush();
    if (delayMs > 0) this.abortAfter(delayMs, CANCELLED);
    else this.exchange.abort(CANCELLED);
  }

  private abortAfter(ms: number, reason: CallFailure): void {
    this.timers.push(startTimer(ms, () => this.exchange.abort(reason)));
  }

  /** Reads one reply. False once the response has ended. */
  private async receive(): Promise<boolean> {
    if (this.ended) return false;
    const next = await this.replies.next();
    if (next.done) {
      this.ended = true;
      this.status = next.value;
      return false;
    }
    if (this.exchange.abortedWith) throw this.exchange.abortedWith;
    this.record(next.value);
    const { readStall, cancel } = this.plan.request;
    if (readStall?.afterNumResponses === this.payloads.length) await this.stall(readStall.durationMs);
    if (cancel?.cancelTiming.case === "afterNumResponses" && cancel.cancelTiming.value === this.payloads.length) {
      this.exchange.abort(CANCELLED);
      throw CANCELLED;
    }
    return true;
  }

  private record(frame: Frame): void {
    const { codec, method } = this.plan;
    this.report.trace?.message("<", codec, method.output, frame.data, frame.compressed);
    this.scriptChecks.noteReply(frame);
    if (this.payloads.length > 0 && givesOneReply(method)) throw wrongCount("a second reply");
    const reply = decodeMessage(codec, method.output, frame.data) as { payload?: ConformancePayload };
    this.payloads.push(reply.payload ?? create(ConformancePayloadSchema));
  }

  private async stall(ms: number): Promise<void> {
    this.exchange.input?.pause();
    await waitOutStall(ms, (part) => this.exchange.over.sleep(part));
    this.exchange.input?.resume();
  }

  private fail(failure: CallFailure): void {
    const { timeoutMs = Number.POSITIVE_INFINITY } = this.plan.request;
    const { abortedWith } = this.exchange;
    if (failure instanceof Violation && !abortedWith) this.report.complain(failure.check, failure.message);
    // A gRPC server may answer an expired deadline by resetting the stream with CANCEL.
    const expired = failure.code === Code.CANCELED && performance.now() - this.startedAt >= timeoutMs - 1;
    this.status = abortedWith ?? (expired ? new CallFailure(Code.DEADLINE_EXCEEDED, failure.message) : failure);
    this.report.trace?.line(abortedWith ? ">" : "<", `stopped: ${this.status.message}`);
  }

  private result(): ClientResponseResult {
    const { response, report, status, plan } = this;
    response.checkMetadata();
    return create(ClientResponseResultSchema, {
      responseHeaders: listOfFields(response.headers),
      responseTrailers: listOfFields(response.trailers),
      payloads: status && givesOneReply(plan.method) ? [] : this.payloads,
      error: status && { code: status.code, message: status.message, details: status.details },
      numUnsentRequests: plan.body ? Math.max(plan.messages.length - this.sent, 0) : 0,
      httpStatusCode: response.head?.status,
      feedback: report.complaints.filter((one) => !one.beyondCompat).map((one) => `${one.check}: ${one.message}`),
      wire: report.toMessage(),
    });
  }
}

function wrongCount(what: string): Violation {
  return new Violation("response-count", `a method with one reply gave ${what}`, Code.UNIMPLEMENTED);
}
