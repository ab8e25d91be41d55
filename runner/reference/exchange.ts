import type { Http2Session, OutgoingHttpHeaders } from "node:http2";
import type { Writable } from "node:stream";
import type { Fields } from "../wire/fields.js";
import { Inbox } from "./inbox.js";
import { Latch } from "./latch.js";

/** One HTTP exchange, on the client or the server, whatever the HTTP version. */
export abstract class Exchange {
  readonly inbox: Inbox = new Inbox();
  /** Trips once there is no point in sending more. */
  readonly over: Latch = new Latch();
  /** The HTTP trailers that the other side sent, known once the inbox is complete. */
  trailers: Fields | undefined;

  constructor(readonly output: Writable) {}

  /** Ends the outgoing body in good order. */
  end(last?: Buffer): void {
    this.output.end(last);
  }

  /** Sends RST_STREAM, or on HTTP/1.1 closes the connection. */
  abstract reset(http2Code: number): void;

  /** Closes the connection, after a GOAWAY frame if a code is given and the version has one. */
  abstract disconnect(goawayCode: number | undefined): void | Promise<void>;
}

/** Node's HTTP/1.1 keeps order and repeats only if it is given names and values in one flat list. */
export function http1Headers(fields: Fields): string[] {
  const flat: string[] = [];
  for (const [name, values] of fields) for (const value of values) flat.push(name, value);
  return flat;
}

export function http2Headers(fields: Fields, pseudo: OutgoingHttpHeaders = {}): OutgoingHttpHeaders {
  // With a prototype, the object would swallow a header named `__proto__`.
  const headers: OutgoingHttpHeaders = Object.assign(Object.create(null), pseudo);
  for (const [name, values] of fields) headers[name] = values.length === 1 ? values[0] : values;
  return headers;
}

/** Node writes HTTP/2 frames at the end of this turn of the event loop or the next. */
export async function afterPendingWrites(): Promise<void> {
  for (let turn = 0; turn < 3; turn++) await new Promise(setImmediate);
}

/** Goes by the socket, because destroying a session would send a GOAWAY of Node's own. */
export async function dropHttp2(session: Http2Session, socket: Writable, code?: number): Promise<void> {
  if (code !== undefined && !session.destroyed) session.goaway(code);
  await afterPendingWrites();
  socket.destroy();
}
