import type { Socket } from "node:net";
import type { Writable } from "node:stream";
import { Code } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import type { Fields } from "../../wire/fields.js";
import { CallFailure } from "../../wire/status.js";
import { Exchange } from "../exchange.js";

export interface RequestHead {
  readonly httpVersion: 1 | 2;
  readonly verb: string;
  /** The path with its query. */
  readonly target: string;
  readonly fields: Fields;
  readonly socket: Socket;
}

/** What follows the response headers. A response that will be reset counts as "trailers". */
export type AfterHeaders = "nothing" | "body" | "trailers";

/** The server's side of one HTTP exchange. It is over once the client has gone. */
export abstract class ServerExchange extends Exchange {
  /** The HTTP trailers for `end` to send. */
  outgoingTrailers: Fields | undefined;
  /** The code with which an HTTP/2 client reset the stream. */
  resetCode: number | undefined;
  /** Told when the request has ended or broken off, and when the client has gone. */
  onChange: (() => void) | undefined;

  constructor(
    readonly request: RequestHead,
    output: Writable,
  ) {
    super(output);
  }

  /** Sends the status and headers. */
  abstract respond(status: number, fields: Fields, more: AfterHeaders): void;

  /** Makes sure that the headers leave without waiting for the body. */
  flushHead(): void {}

  /** Tells an HTTP/2 client to start no more calls on this connection. */
  async goaway(): Promise<void> {}

  protected endOfRequest(): void {
    this.inbox.close();
    this.onChange?.();
  }

  protected clientGone(): void {
    this.inbox.close(CLIENT_GONE);
    this.over.trip();
    this.onChange?.();
  }
}

export const CLIENT_GONE: CallFailure = new CallFailure(Code.CANCELED, "the client cancelled the call");
