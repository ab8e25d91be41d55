import type { Readable, Writable } from "node:stream";
import { Code } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import type { Fields } from "../../wire/fields.js";
import { CallFailure } from "../../wire/status.js";
import { Exchange } from "../exchange.js";

export interface ResponseHead {
  readonly status: number;
  readonly fields: Fields;
  /** On HTTP/2, whether its HEADERS frame also ended the stream. */
  readonly endsStream?: boolean;
}

/** Names the cause by its code, since the message of a socket error holds a port. */
export function connectionFailure(error?: NodeJS.ErrnoException): CallFailure {
  const code = (error?.cause as NodeJS.ErrnoException | undefined)?.code ?? error?.code;
  return new CallFailure(Code.UNAVAILABLE, code ? `the connection failed: ${code}` : "the connection closed early");
}

/** The client's side of one HTTP exchange. It is over once the response has ended or broken off. */
export abstract class ClientExchange extends Exchange {
  /** Resolves to undefined if the exchange fails first. The inbox then holds the failure. */
  readonly head: Promise<ResponseHead | undefined>;
  /** A kept connection turned out to be dead, so the failure says nothing about this call. */
  stale = false;
  /** Why the client itself gave the call up. */
  abortedWith: CallFailure | undefined;
  /** The source of the response body. Pausing it makes the server wait. */
  input: Readable | undefined;
  private readonly settleHead: (head: ResponseHead | undefined) => void;

  constructor(output: Writable) {
    super(output);
    ({ promise: this.head, resolve: this.settleHead } = Promise.withResolvers<ResponseHead | undefined>());
  }

  /** Sends the request headers without waiting for the body. HTTP/2 does so unasked. */
  sendHead(): void {}

  /** Whether the server, having ended its response, keeps part of the request from ever being sent. */
  async strandsUpload(): Promise<boolean> {
    return false;
  }

  /** Cancels the call, and tells the server. */
  abort(reason: CallFailure): void {
    this.abortedWith ??= reason;
    this.settle(reason);
    this.release(false);
  }

  /** Gives the connection back, cancelling whatever is still open. Only the first call counts. */
  abstract release(succeeded: boolean): void;

  protected receive(head: ResponseHead, input: Readable): void {
    this.input = input;
    input.on("data", (chunk: Buffer) => this.inbox.push(chunk));
    this.settleHead(head);
  }

  protected settle(failure?: CallFailure): void {
    this.inbox.close(failure);
    this.settleHead(undefined);
    this.over.trip();
  }
}

export const CANCELLED: CallFailure = new CallFailure(Code.CANCELED, "the client cancelled the call");
