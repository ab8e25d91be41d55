import type { ClientReadableStream, Metadata, RpcError } from "grpc-web";
import { Code } from "../../runner/gen/connectrpc/conformance/v1/config_pb.js";
import { STATUS_DETAILS_KEY, toHeaderList } from "../../server-under-test/shared/typescript/header-list.js";
import type { ClientCall, Outcome, Reply } from "../shared/typescript/call-sequence.js";
import { describeGrpcFailure } from "../shared/typescript/grpc-failure.js";

export interface ReplyListener {
  reply(reply: Reply): void;
  end(error?: RpcError): void;
}

/** Gathers the events of one call. The SDK gives the headers last, sometimes after the error, so it awaits both. */
export class GrpcWebCall implements ClientCall, ReplyListener {
  readonly outcome: Outcome = {};
  readonly replies: AsyncIterator<Reply> = this.readReplies();
  private readonly stream: ClientReadableStream<Reply>;
  private readonly unread: Reply[] = [];
  private ended = false;
  private wake: (() => void) | undefined;

  constructor(start: (listener: ReplyListener) => ClientReadableStream<Reply>) {
    this.stream = start(this);
    this.stream.on("metadata", (headers) => {
      this.outcome.responseHeaders = toHeaderList(Object.entries(headers));
      this.wake?.();
    });
    this.stream.on("status", ({ metadata }) => this.noteTrailers(metadata));
  }

  reply(reply: Reply): void {
    this.unread.push(reply);
    this.wake?.();
  }

  end(error?: RpcError): void {
    if (error && !this.outcome.error) {
      this.outcome.error = describeGrpcFailure(error.code, error.message, error.metadata?.[STATUS_DETAILS_KEY]);
      this.noteTrailers(error.metadata);
    }
    this.ended = true;
    this.wake?.();
  }

  cancel(): void {
    this.stream.cancel();
    // The SDK's answer to a cancellation is silence: no error, no status and no end.
    if (!this.ended) this.outcome.error = { code: Code.CANCELED };
    this.end();
  }

  private noteTrailers(trailers: Metadata = {}): void {
    this.outcome.responseTrailers ??= toHeaderList(Object.entries(trailers));
  }

  private async *readReplies(): AsyncGenerator<Reply> {
    while (this.unread.length > 0 || !this.ended || !this.outcome.responseHeaders) {
      if (this.unread.length > 0) yield* this.unread.splice(0);
      else {
        await new Promise<void>((resolve) => {
          this.wake = resolve;
        });
      }
    }
  }
}
