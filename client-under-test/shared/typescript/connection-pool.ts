import { OWN_CONNECTION_HEADER } from "../../../runner/contract/constants.js";
import type { ClientCompatRequest } from "../../../runner/gen/connectrpc/conformance/v1/client_compat_pb.js";
import { firstValue } from "../../../server-under-test/shared/typescript/header-list.js";

/** nghttp2 ends a connection on which about 1,000 streams are reset in quick succession. */
const CALLS_PER_CONNECTION = 500;
/** Lets a cancellation reach the server as itself, and not as a lost connection. */
const LINGER_MS = 2000;

interface Pooled<Connection> {
  connection: Connection;
  callsLeft: number;
  openCalls: number;
}

/** Shares a connection among the calls to one server, except for calls that could break or block it. */
export class ConnectionPool<Connection extends { close(): void }> {
  private readonly shared = new Map<string, Pooled<Connection>>();

  /** `setting` names whatever else is fixed when a connection is opened, besides the server and TLS. */
  constructor(
    private readonly open: (request: ClientCompatRequest) => Connection,
    private readonly setting: (request: ClientCompatRequest) => string | number,
  ) {}

  async use<Result>(request: ClientCompatRequest, call: (connection: Connection) => Promise<Result>): Promise<Result> {
    const alone = firstValue(request.requestHeaders, OWN_CONNECTION_HEADER) !== undefined;
    const pooled = alone ? this.openFor(request, 1) : this.sharedFor(request);
    pooled.callsLeft--;
    pooled.openCalls++;
    try {
      return await call(pooled.connection);
    } finally {
      if (--pooled.openCalls === 0 && pooled.callsLeft === 0) setTimeout(() => pooled.connection.close(), LINGER_MS);
    }
  }

  private sharedFor(request: ClientCompatRequest): Pooled<Connection> {
    const { host, port, serverTlsCert, clientTlsCreds } = request;
    const certificates = Buffer.concat([serverTlsCert, clientTlsCreds?.cert ?? new Uint8Array()]);
    const key = `${host} ${port} ${this.setting(request)} ${certificates}`;
    const known = this.shared.get(key);
    const pooled = known?.callsLeft ? known : this.openFor(request, CALLS_PER_CONNECTION);
    this.shared.set(key, pooled);
    return pooled;
  }

  private openFor(request: ClientCompatRequest, calls: number): Pooled<Connection> {
    return { connection: this.open(request), callsLeft: calls, openCalls: 0 };
  }
}
