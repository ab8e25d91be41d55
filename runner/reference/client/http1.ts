import http from "node:http";
import https from "node:https";
import type { Socket } from "node:net";
import { fieldsOfRaw } from "../../wire/fields.js";
import { http1Headers } from "../exchange.js";
import { MAX_HEADER_BYTES } from "../limits.js";
import { CANCELLED, ClientExchange, connectionFailure } from "./exchange.js";
import { IDLE_MS, type Origin } from "./origin.js";
import type { RequestPlan } from "./plan.js";

/** One for cleartext and one for each TLS set-up, since an agent does not tell secure contexts apart. */
const agents = new Map<Origin["secureContext"], http.Agent>();

function newAgent({ secureContext }: Origin, keepAlive: boolean): http.Agent {
  const options = { keepAlive, noDelay: true, timeout: keepAlive ? IDLE_MS : undefined };
  return secureContext
    ? new https.Agent({ ...options, secureContext, ALPNProtocols: ["http/1.1"] })
    : new http.Agent(options);
}

function sharedAgent(origin: Origin): http.Agent {
  return agents.getOrInsertComputed(origin.secureContext, () => newAgent(origin, true));
}

/** Resolves once the connection is up or has failed. */
export async function openHttp1(origin: Origin, plan: RequestPlan, ownConnection: boolean): Promise<ClientExchange> {
  const { verb, path, fields, body } = plan;
  const headers = http1Headers(fields);
  if (!fields.has("host")) headers.unshift("host", origin.authority);
  if (body && !fields.has("content-length") && !fields.has("transfer-encoding"))
    headers.push("transfer-encoding", "chunked");
  const request = (origin.secureContext ? https : http).request({
    host: origin.host,
    port: origin.port,
    method: verb,
    path,
    headers,
    agent: ownConnection ? newAgent(origin, false) : sharedAgent(origin),
    maxHeaderSize: MAX_HEADER_BYTES,
  });
  request.maxHeadersCount = 0;
  const exchange = new Http1Exchange(request);
  await exchange.over.until((done) =>
    request.once("socket", (socket) => {
      if (request.reusedSocket) done();
      else
        readingPastFailedWrites(socket)
          .setNoDelay()
          .once(origin.secureContext ? "secureConnect" : "connect", done);
    }),
  );
  return exchange;
}

/**
 * A server may answer an upload early and close. Node drops the socket at the write that then fails, with the answer
 * still unread in it. So such a write passes, and the reading side finds the answer or the broken connection.
 */
function readingPastFailedWrites(socket: Socket): Socket {
  type Done = (error?: NodeJS.ErrnoException | null) => void;
  const unlessClosed =
    (done: Done): Done =>
    (error) =>
      done(error && isClosedByPeer(error) ? null : error);
  const [write, writev] = [socket._write.bind(socket), socket._writev?.bind(socket)];
  socket._write = (chunk, encoding, done) => write(chunk, encoding, unlessClosed(done));
  socket._writev = writev && ((chunks, done) => writev(chunks, unlessClosed(done)));
  return socket;
}

function isClosedByPeer({ code }: NodeJS.ErrnoException): boolean {
  return code === "ECONNRESET" || code === "EPIPE";
}

class Http1Exchange extends ClientExchange {
  constructor(private readonly request: http.ClientRequest) {
    super(request);
    request.on("response", (response) => {
      this.receive({ status: response.statusCode ?? 0, fields: fieldsOfRaw(response.rawHeaders) }, response);
      response.on("end", () => {
        if (response.rawTrailers.length > 0) this.trailers = fieldsOfRaw(response.rawTrailers);
        this.settle();
      });
      response.on("error", () => this.settle(connectionFailure()));
    });
    request.on("error", (error: NodeJS.ErrnoException) => {
      // Once there is a response, its own events tell whether it is whole.
      if (this.input && !error.code?.startsWith("HPE_")) return;
      this.stale = request.reusedSocket && !this.over.tripped && isClosedByPeer(error);
      this.settle(connectionFailure(error));
    });
  }

  override sendHead(): void {
    this.request.flushHeaders();
  }

  release(): void {
    if (!this.inbox.complete || !this.request.writableFinished) this.request.destroy();
  }

  reset(): void {
    this.abort(CANCELLED);
  }

  disconnect(): void {
    this.abort(CANCELLED);
  }
}
