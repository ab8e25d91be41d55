// What the handlers of ConformanceService do, whichever SDK calls them.
import { create, type DescMessage, type Message, type MessageInitShape } from "@bufbuild/protobuf";
import { type Any, anyPack } from "@bufbuild/protobuf/wkt";
import { REPEAT_HEADER } from "../../../runner/contract/constants.js";
import {
  type ConformancePayload_RequestInfo,
  ConformancePayload_RequestInfoSchema,
  type ConformancePayloadSchema,
  ServerStreamRequestSchema,
  type Error as Status,
  type StreamResponseDefinition,
  type UnaryResponseDefinition,
} from "../../../runner/gen/connectrpc/conformance/v1/service_pb.js";
import { InputEnd } from "../../../runner/gen/rpcparity/v1/journal_pb.js";
import type { JournalSink } from "../../../runner/program/server-program.js";
import { firstValue, type HeaderList } from "./header-list.js";
import { JournalKeeper } from "./journal-keeper.js";
import { pause } from "./pause.js";

/** One call, as an SDK shows it to a handler. */
export interface ServerCall {
  requestSchema: DescMessage;
  requestHeaders: HeaderList;
  timeoutMs: bigint | undefined;
  /** Set if the call came as a Connect GET. */
  queryParams?: HeaderList;
  /** Calls `listener` at a cancellation or deadline, or at once if there has been one. */
  onCancel(listener: () => void): void;
  /** A half-duplex call with no reply is to be answered trailers-only, with its headers among the trailers. */
  foldsHeaders?: boolean;
  /** Sends them now if the SDK can. */
  setHeaders(headers: HeaderList): void;
  /** Sets the trailers of a call that succeeds. */
  setTrailers(trailers: HeaderList): void;
  /** Makes what a handler throws to end the call with `status` and `trailers`. */
  toError(status: Status, trailers: HeaderList): Error;
}

export type Reply = { payload: MessageInitShape<typeof ConformancePayloadSchema> };
export type UnaryScripted = Message & { responseDefinition?: UnaryResponseDefinition };
export type StreamScripted = Message & { responseDefinition?: StreamResponseDefinition; fullDuplex?: boolean };
/** The request of a method that takes one, or the stream of a method that takes many. */
export type Input<Request> = Request | AsyncIterable<Request>;

/** The handler of Unary, IdempotentUnary and ClientStream. */
export async function playSingleReply(
  call: ServerCall,
  input: Input<UnaryScripted>,
  sink: JournalSink | undefined,
): Promise<Reply> {
  const journal = openJournal(call, sink);
  try {
    let first: UnaryScripted | undefined;
    for await (const request of read(call, input, journal)) first ??= request;
    const script = first?.responseDefinition;
    await pause(script?.responseDelayMs);
    if (script) call.setHeaders(script.responseHeaders);
    const requestInfo = describe(call, journal.requests);
    if (script?.response.case === "error") {
      throw call.toError(withInfo(script.response.value, requestInfo), script.responseTrailers);
    }
    if (script) call.setTrailers(script.responseTrailers);
    journal.replied();
    return { payload: { data: script?.response.value, requestInfo } };
  } finally {
    journal.close();
  }
}

/** The handler of ServerStream and BidiStream. */
export async function* playReplyStream(
  call: ServerCall,
  input: Input<StreamScripted>,
  sink: JournalSink | undefined,
): AsyncGenerator<Reply> {
  const journal = openJournal(call, sink);
  try {
    let replies: ScriptedReplies | undefined;
    for await (const request of read(call, input, journal)) {
      replies ??= new ScriptedReplies(call, request, journal);
      if (!replies.fullDuplex) continue;
      if (!replies.remain()) break;
      yield await replies.next();
    }
    while (replies?.remain()) yield await replies.next();
    replies?.end();
  } finally {
    journal.close();
  }
}

/** Works through the script in the first request of a call with a stream of replies. */
class ScriptedReplies {
  readonly fullDuplex: boolean;
  private readonly script: StreamResponseDefinition | undefined;
  private readonly total: number;
  private readonly folded: boolean;
  private begun = false;
  private sent = 0;
  private requestsEchoed = 0;

  constructor(
    private readonly call: ServerCall,
    first: StreamScripted,
    private readonly journal: JournalKeeper,
  ) {
    this.fullDuplex = first.fullDuplex ?? false;
    this.script = first.responseDefinition;
    const repeats = call.requestSchema === ServerStreamRequestSchema && firstValue(call.requestHeaders, REPEAT_HEADER);
    this.total = (this.script?.responseData.length ?? 0) * Number(repeats || 1);
    const halfDuplex = call.requestSchema !== ServerStreamRequestSchema && !this.fullDuplex;
    this.folded = Boolean(call.foldsHeaders) && halfDuplex && this.total === 0;
  }

  /** Whether a reply is left. The first asking is the handler's turn to speak, so it sets the headers. */
  remain(): boolean {
    if (this.script && !this.begun && !this.folded) this.call.setHeaders(this.script.responseHeaders);
    this.begun = true;
    return this.sent < this.total;
  }

  async next(): Promise<Reply> {
    await pause(this.script?.responseDelayMs);
    const data = this.script?.responseData[this.sent % this.script.responseData.length];
    const requests = this.journal.requests.slice(this.requestsEchoed);
    const laterInfo = requests.length > 0 ? { requests } : undefined;
    const requestInfo = this.sent === 0 ? describe(this.call, requests) : laterInfo;
    this.requestsEchoed += requests.length;
    this.sent++;
    this.journal.replied();
    return { payload: { data, requestInfo } };
  }

  end(): void {
    const { error, responseHeaders = [], responseTrailers = [] } = this.script ?? {};
    const trailers = this.folded ? [...responseHeaders, ...responseTrailers] : responseTrailers;
    if (error) {
      const status = this.sent > 0 ? error : withInfo(error, describe(this.call, this.journal.requests));
      throw this.call.toError(status, trailers);
    }
    this.call.setTrailers(trailers);
  }
}

/** Only the journal watches for cancellation, so what becomes of a cancelled handler is the SDK's doing. */
function openJournal(call: ServerCall, sink: JournalSink | undefined): JournalKeeper {
  const journal = new JournalKeeper(call.requestHeaders, call.timeoutMs, sink);
  if (sink) call.onCancel(() => journal.cancelled());
  return journal;
}

async function* read<Request extends Message>(
  call: ServerCall,
  input: Input<Request>,
  journal: JournalKeeper,
): AsyncGenerator<Request> {
  const isStream = Symbol.asyncIterator in input;
  try {
    for await (const request of isStream ? input : [input]) {
      journal.read(anyPack(call.requestSchema, request));
      yield request;
    }
    if (isStream) journal.inputEnded(InputEnd.CLEAN);
  } catch (error) {
    journal.inputEnded(InputEnd.FAILED);
    throw error;
  }
}

function describe(call: ServerCall, requests: readonly Any[]): ConformancePayload_RequestInfo {
  const { requestHeaders, timeoutMs, queryParams } = call;
  const connectGetInfo = queryParams && { queryParams };
  return create(ConformancePayload_RequestInfoSchema, {
    requestHeaders,
    timeoutMs,
    requests: [...requests],
    connectGetInfo,
  });
}

function withInfo(status: Status, info: ConformancePayload_RequestInfo): Status {
  return { ...status, details: [...status.details, anyPack(ConformancePayload_RequestInfoSchema, info)] };
}
