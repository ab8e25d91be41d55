import { mkdtempSync, rm, writeFileSync } from "node:fs";
import http2 from "node:http2";
import type { Server, Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TlsOptions } from "node:tls";
import { type Fields, fieldsOfRaw } from "../../wire/fields.js";
import { dropHttp2, http2Headers } from "../exchange.js";
import { CONNECTION_WINDOW_BYTES, HTTP2_OPTIONS } from "../limits.js";
import { type AfterHeaders, ServerExchange } from "./exchange.js";

/** How long a script that breaks a connection waits for the other calls on it. */
const QUIET_WAIT_MS = 3000;
const QUIET_POLL_MS = 10;

interface Connection {
  readonly session: http2.ServerHttp2Session;
  readonly socket: Socket;
  /** Open calls, apart from those that are waiting to break the connection. */
  readonly calls: Set<ServerExchange>;
}

export function createHttp2Server(tls: TlsOptions | undefined, serve: (exchange: ServerExchange) => void): Server {
  // Cases cancel far more calls than Node's guard against rapid resets allows.
  const options = { ...HTTP2_OPTIONS, streamResetBurst: 1e9, streamResetRate: 1e9, maxSessionRejectedStreams: 1e9 };
  const server = tls ? http2.createSecureServer({ ...options, ...tls }) : http2.createServer(options);
  // A session hides its socket, and is announced from within the socket's own event.
  let socket: Socket;
  server.prependListener(tls ? "secureConnection" : "connection", (accepted: Socket) => {
    socket = accepted;
  });
  return server.on("session", (session) => {
    const connection: Connection = { session, socket, calls: new Set() };
    session.setLocalWindowSize(CONNECTION_WINDOW_BYTES);
    session.on(
      "stream",
      (stream: http2.ServerHttp2Stream, headers: http2.IncomingHttpHeaders, _: number, raw: string[]) =>
        serve(new Http2Exchange(connection, stream, headers, raw)),
    );
  });
}

export class Http2Exchange extends ServerExchange {
  constructor(
    private readonly connection: Connection,
    private readonly stream: http2.ServerHttp2Stream,
    headers: http2.IncomingHttpHeaders,
    raw: string[],
  ) {
    const { ":method": verb = "", ":path": target = "" } = headers;
    super({ httpVersion: 2, verb, target, fields: fieldsOfRaw(raw), socket: connection.socket }, stream);
    connection.calls.add(this);
    const gone = (): void => {
      connection.calls.delete(this);
      this.resetCode = stream.rstCode;
      this.clientGone();
    };
    stream.on("data", (chunk: Buffer) => this.inbox.push(chunk));
    stream.on("trailers", (_headers: unknown, _flags: number, trailers: string[]) => {
      this.trailers = fieldsOfRaw(trailers);
    });
    // Node also ends the input of a stream that was reset.
    stream.on("end", () => (stream.closed ? gone() : this.endOfRequest()));
    stream.on("error", gone).on("close", gone);
  }

  respond(status: number, fields: Fields, more: AfterHeaders): void {
    if (!this.stillOpen()) return;
    const options = { endStream: more === "nothing", waitForTrailers: more === "trailers", sendDate: false };
    this.stream.respond(http2Headers(fields, { ":status": status }), options);
    // Such as after status 204, which has no body.
    if (this.stream.writableEnded) this.over.trip();
  }

  /** Node refuses a status above 599, except where it lets the headers be changed before it sends a file. */
  respondWithOddStatus(status: number, fields: Fields, body: Buffer): void {
    if (!this.stillOpen()) return;
    const folder = mkdtempSync(join(tmpdir(), "rpc-parity-"));
    writeFileSync(join(folder, "body"), body);
    this.stream.once("close", () => rm(folder, { recursive: true, force: true }, () => {}));
    this.sendTrailersWhenWanted();
    this.stream.respondWithFile(join(folder, "body"), http2Headers(fields), {
      waitForTrailers: this.outgoingTrailers !== undefined,
      statCheck: (_, headers) => {
        headers[":status"] = status;
        delete headers.date;
      },
    });
  }

  override end(last?: Buffer): void {
    this.sendTrailersWhenWanted();
    this.stream.end(last);
  }

  reset(http2Code: number): void {
    this.stream.close(http2Code);
  }

  async disconnect(goawayCode: number | undefined): Promise<void> {
    await this.untilAlone();
    await dropHttp2(this.connection.session, this.connection.socket, goawayCode);
  }

  override async goaway(): Promise<void> {
    await this.untilAlone();
    if (!this.connection.session.destroyed) this.connection.session.goaway();
  }

  private async untilAlone(): Promise<void> {
    const { calls } = this.connection;
    calls.delete(this);
    for (let waited = 0; calls.size > 0 && waited < QUIET_WAIT_MS; waited += QUIET_POLL_MS) {
      await this.over.sleep(QUIET_POLL_MS);
    }
  }

  private sendTrailersWhenWanted(): void {
    this.stream.once("wantTrailers", () => {
      try {
        this.stream.sendTrailers(http2Headers(this.outgoingTrailers ?? new Map()));
      } catch (error) {
        // A case asked for trailers that HTTP/2 forbids, and it is too late to say so.
        this.stream.destroy(error as Error);
      }
    });
  }

  /** A reset closes the stream a moment before its events say so. */
  private stillOpen(): boolean {
    if (this.stream.closed || this.stream.destroyed) this.clientGone();
    return !this.over.tripped;
  }
}
