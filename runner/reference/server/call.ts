// One call as its handler sees it. Everything that passes through here goes into the journal.
import { create, type Message, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import type { Any } from "@bufbuild/protobuf/wkt";
import { Code } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import type { ConformancePayloadSchema } from "../../gen/connectrpc/conformance/v1/service_pb.js";
import { InputEnd, type Journal } from "../../gen/rpcparity/v1/journal_pb.js";
import { packBytes } from "../../wire/any.js";
import { decodeMessage, encodeMessage } from "../../wire/codec.js";
import type { Fields } from "../../wire/fields.js";
import { messageOfQuery } from "../../wire/protocols/connect/query.js";
import { CONNECT_UNARY } from "../../wire/protocols/dialect.js";
import { CallFailure } from "../../wire/status.js";
import { type BodyFormat, bareFrame, type Frame, FrameReader, readBareBody } from "../body-reader.js";
import { Latch } from "../latch.js";
import type { CallReport } from "../report.js";
import { CLIENT_GONE, type ServerExchange } from "./exchange.js";
import type { Responder } from "./responder.js";
import type { Route } from "./route.js";
import type { ServerScriptChecks } from "./script-checks.js";

interface CallContext extends Route {
  readonly exchange: ServerExchange;
  readonly body: BodyFormat;
  /** Set for GET. */
  readonly query: Fields | undefined;
  readonly responder: Responder;
  readonly journal: Journal;
  readonly report: CallReport;
  readonly scriptChecks: ServerScriptChecks | undefined;
}

export interface Received {
  readonly message: Message;
  readonly packed: Any;
}

/** Unwinds a handler whose response the script has cut. It never reaches the client. */
const CUT_BY_SCRIPT = new CallFailure(Code.ABORTED, "the script cut the response");
/** A handler that never has to wait would otherwise keep every other call from running. */
const REPLIES_PER_TURN = 64;

export class ServerCall {
  private readonly frames: FrameReader;
  private readonly interrupted = new Latch();
  interruption: CallFailure | undefined;

  constructor(readonly context: CallContext) {
    const { exchange, body, scriptChecks } = context;
    this.frames = new FrameReader(exchange.inbox, body);
    exchange.onChange = () => {
      scriptChecks?.noteChange();
      if (exchange.over.tripped) this.interrupt(CLIENT_GONE);
    };
    if (exchange.over.tripped) this.interrupt(CLIENT_GONE);
  }

  /** Makes whatever the handler is waiting for, or does next, fail. */
  interrupt(reason: CallFailure): void {
    this.interruption ??= reason;
    this.context.exchange.inbox.close(reason);
    this.interrupted.trip();
  }

  /** Whether the client or its deadline stopped the call, as opposed to the script. */
  get cancelled(): boolean {
    return this.interruption !== undefined && !this.context.responder.isCut;
  }

  /** Reads the request of a method that takes exactly one. */
  async readOnly(): Promise<Received> {
    if (this.context.dialect === CONNECT_UNARY) return this.decode(await this.readBare());
    const first = await this.frames.next();
    if (!first || (await this.frames.next())) {
      const found = first ? "more than one" : "none";
      throw new CallFailure(Code.UNIMPLEMENTED, `the method takes one request message, and ${found} came`);
    }
    return this.decode(first);
  }

  /** Reads the next request of a stream. Undefined at its end. */
  async read(): Promise<Received | undefined> {
    const { journal } = this.context;
    try {
      const frame = await this.frames.next();
      if (frame) return this.decode(frame);
      journal.inputEnd = InputEnd.CLEAN;
      return undefined;
    } catch (error) {
      journal.inputEnd = InputEnd.FAILED;
      throw error;
    }
  }

  async pause(ms: number): Promise<void> {
    if (ms > 0) await this.interrupted.sleep(ms);
    this.throwIfStopped();
  }

  async send(payload: MessageInitShape<typeof ConformancePayloadSchema>): Promise<void> {
    const { method, codec, responder, journal, scriptChecks } = this.context;
    if (scriptChecks) await this.holdIfDue();
    this.throwIfStopped();
    const message = encodeMessage(codec, method.output, create(method.output, { payload }));
    journal.responsesSent++;
    await this.interrupted.race(responder.send(method.output, message));
    if (journal.responsesSent % REPLIES_PER_TURN === 0) await new Promise(setImmediate);
  }

  async holdIfDue(): Promise<void> {
    const { scriptChecks, journal } = this.context;
    await scriptChecks?.hold(journal.responsesSent, this.interrupted);
  }

  throwIfStopped(): void {
    if (this.context.responder.isCut) throw CUT_BY_SCRIPT;
    if (this.interruption) throw this.interruption;
  }

  private async readBare(): Promise<Frame> {
    const { exchange, query, body } = this.context;
    if (!query) return readBareBody(exchange.inbox, body);
    while (await exchange.inbox.read());
    const message = messageOfQuery(query);
    if (!message) throw new CallFailure(Code.INVALID_ARGUMENT, "the query has no message parameter");
    return bareFrame(message, body);
  }

  private decode(frame: Frame): Received {
    const { method, codec, journal, report, scriptChecks } = this.context;
    report.trace?.message(">", codec, method.input, frame.data, frame.compressed);
    scriptChecks?.noteRequest(frame);
    const message = decodeMessage(codec, method.input, frame.data);
    const packed = packBytes(method.input.typeName, codec === "proto" ? frame.data : toBinary(method.input, message));
    journal.requests.push(packed);
    return { message, packed };
  }
}
