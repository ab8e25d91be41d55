import http2 from "node:http2";
import { setTimeout as sleep } from "node:timers/promises";
import { takesOneRequest } from "../../contract/methods.js";
import { Protocol } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import { CutKind } from "../../gen/rpcparity/v1/wire_pb.js";
import { type Fields, fieldsOfRaw } from "../../wire/fields.js";
import { type CallFailure, statusOfReset } from "../../wire/status.js";
import { dropHttp2, http2Headers } from "../exchange.js";
import { CANCELLED, ClientExchange, connectionFailure } from "./exchange.js";
import { type Connection, leaseConnection, ownConnection } from "./http2-pool.js";
import type { Origin } from "./origin.js";
import { type RequestPlan, responseDefinitionOf } from "./plan.js";

const { NGHTTP2_CANCEL, NGHTTP2_FLAG_END_STREAM, NGHTTP2_REFUSED_STREAM } = http2.constants;
/** gRPC suggests this limit to servers, and some drop the whole connection past it. */
const RISKY_HEADER_BYTES = 8 * 1024;
const NEVER_SHARED_BYTES = 2 ** 32;

/** Resolves once the connection is up. Throws CallFailure if it cannot be made. */
export async function openHttp2(origin: Origin, plan: RequestPlan, own: boolean): Promise<ClientExchange> {
  const bytes = requestBytes(plan);
  const longHeaders = mayGetLongHeaders(plan, bytes);
  const connection = own || longHeaders ? ownConnection(origin, bytes, longHeaders) : leaseConnection(origin, bytes);
  const shared = connection.uses > 1;
  await connection.ready;
  try {
    if (connection.usable) return new Http2Exchange(connection, plan, bytes, shared);
  } catch (error) {
    connection.giveBack(bytes, { succeeded: false, reset: false });
    throw error;
  }
  connection.giveBack(bytes, { succeeded: false, reset: false });
  if (shared) return openHttp2(origin, plan, true);
  throw connectionFailure(connection.error);
}

function requestBytes({ path, fields, body = [] }: RequestPlan): number {
  let headerBytes = path.length;
  for (const [name, values] of fields) for (const value of values) headerBytes += name.length + value.length + 32;
  return headerBytes > RISKY_HEADER_BYTES ? NEVER_SHARED_BYTES : body.reduce((sum, { length }) => sum + length, 0);
}

/** The response is scripted with much metadata, or with an error that gRPC's trailers must hold beside a large echo. */
function mayGetLongHeaders(plan: RequestPlan, bytes: number): boolean {
  if (bytes <= RISKY_HEADER_BYTES && plan.messages.every(({ length }) => length <= RISKY_HEADER_BYTES)) return false;
  const definition = responseDefinitionOf(plan);
  if (!definition) return false;
  const fails = "response" in definition ? definition.response.case === "error" : definition.error !== undefined;
  const values = [...definition.responseHeaders, ...definition.responseTrailers].flatMap(({ value }) => value);
  return (fails && plan.dialect.protocol !== Protocol.CONNECT) || values.join("").length > RISKY_HEADER_BYTES;
}

const STRANDED_TURNS = 100;
const STRANDED_TURN_MS = 20;

class Http2Exchange extends ClientExchange {
  private readonly stream: http2.ClientHttp2Stream;
  private readonly canceller: AbortController | undefined;
  /** A HEADERS frame has ended the response, so a reset after it changes nothing. */
  private endedByHeaders = false;
  private released = false;
  private resetCode: number | undefined;

  constructor(
    private readonly connection: Connection,
    { verb, path, fields, body, method, request }: RequestPlan,
    private readonly bytes: number,
    private readonly shared: boolean,
  ) {
    const script = request.clientScript?.body;
    // Closing a stream whose body is open would first end that body, and a cut upload would look whole. A signal
    // avoids that, and so does waiting for trailers, which also allows a code other than CANCEL.
    const canceller = script || request.rawRequest || !takesOneRequest(method) ? new AbortController() : undefined;
    const stream = connection.session.request(http2Headers(fields, { ":method": verb, ":path": path }), {
      endStream: body === undefined,
      waitForTrailers: script?.cut?.kind === CutKind.RESET,
      signal: canceller?.signal,
    });
    super(stream);
    this.stream = stream;
    this.canceller = canceller;
    const fieldsOf = (raw: string[]): Fields => fieldsOfRaw(connection.filter?.restore(raw) ?? raw);
    stream.on("response", (headers: http2.IncomingHttpStatusHeader, flags: number, raw: string[]) => {
      const endsStream = (flags & NGHTTP2_FLAG_END_STREAM) !== 0;
      this.endedByHeaders = endsStream;
      this.receive({ status: headers[":status"] ?? 0, fields: fieldsOf(raw), endsStream }, stream);
    });
    stream.on("trailers", (_headers: unknown, _flags: number, raw: string[]) => {
      this.trailers = fieldsOf(raw);
      this.endedByHeaders = true;
    });
    const finish = (): void => this.finish();
    stream.on("end", finish).on("error", finish).on("close", finish);
  }

  release(succeeded: boolean): void {
    if (this.released) return;
    this.released = true;
    const { stream } = this;
    const reset = !stream.closed && !(this.inbox.complete && stream.writableFinished);
    if (reset) this.sendReset();
    stream.resume();
    this.connection.giveBack(this.bytes, { succeeded, reset });
  }

  override async strandsUpload(): Promise<boolean> {
    const isWaiting = (): boolean => !this.stream.closed && !this.stream.destroyed && this.stream.writableLength > 0;
    // Counted in turns and not by the clock, so that a pause of this process is not held against the server.
    for (let turn = 0; turn < STRANDED_TURNS && isWaiting(); turn++) await sleep(STRANDED_TURN_MS);
    return isWaiting();
  }

  reset(http2Code: number): void {
    this.resetCode = http2Code;
    this.abort(CANCELLED);
  }

  async disconnect(goawayCode: number | undefined): Promise<void> {
    this.abortedWith ??= CANCELLED;
    await dropHttp2(this.connection.session, this.connection.socket, goawayCode);
    this.settle(CANCELLED);
  }

  private sendReset(): void {
    if (this.canceller && this.resetCode === undefined) this.canceller.abort();
    else this.stream.close(this.resetCode ?? NGHTTP2_CANCEL);
  }

  private finish(): void {
    if (!this.over.tripped) this.settle(this.failure());
  }

  /** Node reports a reset with NO_ERROR or CANCEL, and a lost connection, as an ordinary end. */
  private failure(): CallFailure | undefined {
    const { stream, connection, input } = this;
    if (this.endedByHeaders) return undefined;
    const lost = connection.session.destroyed || connection.socket.destroyed;
    if (input && stream.readableEnded && !stream.rstCode && !(lost && stream.destroyed)) return undefined;
    this.stale = this.shared && !input && (lost || stream.rstCode === NGHTTP2_REFUSED_STREAM);
    return lost ? connectionFailure(connection.error) : statusOfReset(stream.rstCode ?? 0);
  }
}
