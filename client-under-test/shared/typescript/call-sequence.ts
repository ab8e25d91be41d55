// The steps of a call, whichever SDK makes it. Browsers run this too.
import type { DescMethod, Message, MessageInitShape } from "@bufbuild/protobuf";
import { anyUnpack } from "@bufbuild/protobuf/wkt";
import { waitOutStall } from "../../../runner/contract/running-time.js";
import type {
  ClientCompatRequest,
  ClientResponseResultSchema,
} from "../../../runner/gen/connectrpc/conformance/v1/client_compat_pb.js";
import { StreamType } from "../../../runner/gen/connectrpc/conformance/v1/config_pb.js";
import {
  type ConformancePayload,
  ConformanceService,
  type ErrorSchema,
} from "../../../runner/gen/connectrpc/conformance/v1/service_pb.js";
import type { HeaderList } from "../../../server-under-test/shared/typescript/header-list.js";
import { pause } from "../../../server-under-test/shared/typescript/pause.js";

export type Reply = Message & { payload?: ConformancePayload };
export type CallResult = Exclude<MessageInitShape<typeof ClientResponseResultSchema>, Message>;

/** What the SDK has said about a call, apart from its replies. */
export interface Outcome {
  responseHeaders?: HeaderList;
  responseTrailers?: HeaderList;
  error?: MessageInitShape<typeof ErrorSchema>;
}

/** A call under way. Nothing here rejects: a failure goes into `outcome`. */
export interface ClientCall {
  /** Present if the method takes a stream of requests. */
  upload?: {
    /** Resolves to whether the SDK took the message. */
    send(message: Message): Promise<boolean>;
    close(): void;
  };
  /** Ends when the call does. */
  replies: AsyncIterator<Reply>;
  cancel(): void;
  /** Complete once `replies` has ended. */
  outcome: Outcome;
}

/** Starts a call. `only` is the request of a method that takes just one. */
export type StartCall = (method: DescMethod, only: Message | undefined) => ClientCall;

/** Makes the call that `request` describes. Throws if there can be no such call. */
export async function playCall(request: ClientCompatRequest, start: StartCall): Promise<CallResult> {
  const method = findMethod(request);
  const messages = unpackMessages(request, method);
  const takesOne = method.methodKind === "unary" || method.methodKind === "server_streaming";
  if (takesOne && messages.length !== 1) throw new Error(`${method.name} takes one message, not ${messages.length}`);
  return new CallSequence(request, start(method, takesOne ? messages[0] : undefined)).play(messages);
}

class CallSequence {
  private readonly payloads: (ConformancePayload | Record<string, never>)[] = [];
  private readonly firstRead: Promise<IteratorResult<Reply>>;
  private ended = false;
  private cancelTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly request: ClientCompatRequest,
    private readonly call: ClientCall,
  ) {
    // Reading starts with the call, so that a failure during the upload has somewhere to go.
    this.firstRead = call.replies.next();
  }

  async play(messages: Message[]): Promise<CallResult> {
    const numUnsentRequests = await this.sendAll(messages);
    this.closeOrCancel();
    while (!this.ended) await this.receiveOne();
    clearTimeout(this.cancelTimer);
    return { ...this.call.outcome, payloads: this.payloads, numUnsentRequests };
  }

  /** Returns the number of messages left unsent. */
  private async sendAll(messages: Message[]): Promise<number> {
    const { upload } = this.call;
    if (!upload) return 0;
    for (const [index, message] of messages.entries()) {
      await pause(this.request.requestDelayMs);
      const sending = upload.send(message);
      if (this.request.streamType === StreamType.FULL_DUPLEX_BIDI_STREAM) {
        // The reply stands for the send, which in-process does not finish until replies are read.
        await this.receiveOne();
        if (this.ended) return messages.length - index - 1;
      } else if (!(await sending)) {
        return messages.length - index;
      }
    }
    return 0;
  }

  private closeOrCancel(): void {
    const timing = this.request.cancel?.cancelTiming;
    if (timing?.case === "beforeCloseSend") {
      this.call.cancel();
      return;
    }
    this.call.upload?.close();
    if (timing && timing.case !== "afterNumResponses") {
      this.cancelTimer = setTimeout(() => this.call.cancel(), timing.value ?? 0);
    } else if (timing?.value === 0) {
      this.call.cancel();
    }
  }

  private async receiveOne(): Promise<void> {
    const read = await (this.payloads.length === 0 ? this.firstRead : this.call.replies.next());
    if (read.done) {
      this.ended = true;
      return;
    }
    const count = this.payloads.push(read.value.payload ?? {});
    const { readStall, cancel } = this.request;
    if (readStall?.afterNumResponses === count) await waitOutStall(readStall.durationMs, pause);
    if (cancel?.cancelTiming.case === "afterNumResponses" && cancel.cancelTiming.value === count) this.call.cancel();
  }
}

function findMethod({ service, method }: ClientCompatRequest): DescMethod {
  const found = ConformanceService.methods.find(({ name }) => name === method);
  if (!found || service !== ConformanceService.typeName) throw new Error(`unknown method ${service}/${method}`);
  return found;
}

function unpackMessages(request: ClientCompatRequest, method: DescMethod): Message[] {
  return request.requestMessages.map((packed) => {
    const message = anyUnpack(packed, method.input);
    if (!message) throw new Error(`${method.name} takes ${method.input.typeName}, not ${packed.typeUrl}`);
    return message;
  });
}
