import http2 from "node:http2";
import net from "node:net";
import tls from "node:tls";
import { afterPendingWrites } from "../exchange.js";
import { CONNECTION_WINDOW_BYTES, HTTP2_OPTIONS } from "../limits.js";
import { LongHeaderFilter } from "./long-headers.js";
import { IDLE_MS, type Origin } from "./origin.js";

/** RFC 9113 recommends that a server allow at least this many. */
const MAX_STREAMS = 100;
/**
 * The request bytes that calls on one connection may have between them: half of the smallest connection window. A
 * server that stops reading some of them then cannot leave the others without room to send.
 */
const SHARED_BYTES = 32 * 1024;
/** Servers take many resets for an attack. Node's limit is 1,000. */
const MAX_RESETS = 100;

const pools = new Map<string, Connection[]>();

/** Finds room for a call that will send `bytes`. One that sends a lot gets a connection to itself while it lasts. */
export function leaseConnection(origin: Origin, bytes: number): Connection {
  const pool = pools.getOrInsert(origin.key, []);
  let connection = pool.find((candidate) => candidate.hasRoomFor(bytes));
  if (!connection) {
    const created = new Connection(origin, "pooled", () => {
      pool.splice(pool.indexOf(created), 1);
      if (pool.length === 0) pools.delete(origin.key);
    });
    pool.push(created);
    connection = created;
  }
  return connection.take(bytes);
}

/** A new connection for one call, with HTTP/2's small default windows, so that a read stall soon blocks the server. */
export function ownConnection(origin: Origin, bytes: number, longHeaders: boolean): Connection {
  const connection = new Connection(origin, longHeaders ? "filtered" : "own", () => {}).take(bytes);
  connection.retire();
  return connection;
}

export class Connection {
  readonly session: http2.ClientHttp2Session;
  readonly socket: net.Socket;
  readonly filter: LongHeaderFilter | undefined;
  /** Resolves when the connection is up or has failed. */
  readonly ready: Promise<void>;
  error: NodeJS.ErrnoException | undefined;
  /** How many calls have been given this connection. */
  uses = 0;
  private calls = 0;
  private bytes = 0;
  private resets = 0;
  private maxStreams = MAX_STREAMS;
  private retired = false;
  private mayProbe = true;
  private readonly idle = setTimeout(() => (this.calls === 0 ? this.retire() : this.probe()), IDLE_MS).unref();

  constructor(
    { host, port, authority, secureContext }: Origin,
    kind: "pooled" | "own" | "filtered",
    private readonly onRetired: () => void,
  ) {
    const wideWindows = kind === "pooled";
    const servername = net.isIP(host) ? undefined : host;
    this.socket = secureContext
      ? tls.connect({ host, port, servername, secureContext, ALPNProtocols: ["h2"] })
      : net.connect({ host, port });
    this.filter = kind === "filtered" ? new LongHeaderFilter(this.socket) : undefined;
    this.session = http2.connect(`${secureContext ? "https" : "http"}://${authority}`, {
      ...HTTP2_OPTIONS,
      settings: wideWindows ? HTTP2_OPTIONS.settings : { ...HTTP2_OPTIONS.settings, initialWindowSize: 65535 },
      createConnection: () => this.filter ?? this.socket,
    });
    this.ready = new Promise((resolve) => this.session.once("connect", () => resolve()).once("close", resolve));
    this.session
      .on(
        "connect",
        () => wideWindows && !this.session.destroyed && this.session.setLocalWindowSize(CONNECTION_WINDOW_BYTES),
      )
      .on("remoteSettings", ({ maxConcurrentStreams = MAX_STREAMS }) => {
        this.maxStreams = Math.min(maxConcurrentStreams, MAX_STREAMS);
      })
      .on("error", (error) => {
        this.error = error;
      })
      .on("goaway", () => this.retire())
      .on("close", () => this.retire());
  }

  get usable(): boolean {
    return !this.session.closed && !this.session.destroyed;
  }

  hasRoomFor(bytes: number): boolean {
    return this.usable && (this.calls === 0 || (this.calls < this.maxStreams && this.bytes + bytes <= SHARED_BYTES));
  }

  take(bytes: number): this {
    if (this.calls++ === 0) {
      this.socket.ref();
      this.idle.refresh();
    }
    this.uses++;
    this.bytes += bytes;
    return this;
  }

  giveBack(bytes: number, outcome: { succeeded: boolean; reset: boolean }): void {
    this.calls--;
    this.bytes -= bytes;
    if (outcome.reset) this.resets++;
    this.mayProbe = true;
    this.idle.refresh();
    // A server that refused a large upload may never give back the window that it took.
    if (this.retired || this.resets >= MAX_RESETS || (bytes > SHARED_BYTES && !outcome.succeeded)) {
      this.retire();
    } else if (this.calls === 0) {
      this.socket.unref();
    }
  }

  /**
   * At some faults of the server, such as a broken header block, Node stops reading and tells nobody. It then also
   * leaves a PING unsent, which shows the fault. One PING for each silence, because gRPC servers punish more.
   */
  private probe(): void {
    // A large upload may have filled the socket, which holds up a PING too.
    if (!this.mayProbe || !this.usable || this.session.connecting || this.bytes > SHARED_BYTES) return;
    this.mayProbe = false;
    const written = this.socket.bytesWritten;
    this.session.ping(() => {});
    void afterPendingWrites().then(() => {
      if (this.socket.bytesWritten !== written) return;
      this.session.destroy(Object.assign(new Error("the server broke HTTP/2"), { code: "ERR_HTTP2_ERROR" }));
    });
  }

  /** Takes no more calls, and closes after the last. */
  retire(): void {
    if (!this.retired) this.onRetired();
    this.retired = true;
    if (this.calls > 0) return;
    this.socket.unref();
    // Later, so that a last RST_STREAM goes out ahead of the GOAWAY.
    setImmediate(() => this.session.close());
    setTimeout(() => this.socket.destroy(), IDLE_MS).unref();
  }
}
