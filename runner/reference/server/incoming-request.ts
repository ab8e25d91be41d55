// One request from its arrival to its closed journal.
import { constants } from "node:http2";
import { setTimeout as sleep } from "node:timers/promises";
import { create } from "@bufbuild/protobuf";
import { ATTEMPT_HEADER, REPEAT_HEADER } from "../../contract/constants.js";
import { RestMeter } from "../../contract/running-time.js";
import { Code } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import { type Journal, JournalSchema, RestSchema } from "../../gen/rpcparity/v1/journal_pb.js";
import { HeaderFieldSchema, Parting } from "../../gen/rpcparity/v1/wire_pb.js";
import type { JournalSink } from "../../program/server-program.js";
import { quote } from "../../wire/checks.js";
import { isKnownCompression, loadCompressor, SUPPORTED_COMPRESSIONS } from "../../wire/compression/index.js";
import { type Fields, firstValue, listOfFields } from "../../wire/fields.js";
import { CallFailure, Violation } from "../../wire/status.js";
import { startTimer } from "../latch.js";
import { CallReport } from "../report.js";
import { ServerCall } from "./call.js";
import { checkRequest, hasExpectations } from "./checks.js";
import { withCors } from "./cors.js";
import { CLIENT_GONE, type ServerExchange } from "./exchange.js";
import { handle } from "./handlers.js";
import { chooseCompression, type Declared, readDeclared, readScript } from "./request.js";
import { Responder } from "./responder.js";
import { findRoute, type Refusal, type Route } from "./route.js";
import { ServerScriptChecks } from "./script-checks.js";

/** What the requests to one server share. */
export interface ServerState {
  readonly receiveLimit: number;
  readonly traced: boolean;
  /** Journals go without the request's headers and messages. */
  readonly brief: boolean;
  readonly sink: JournalSink | undefined;
  readonly attemptsSeen: Set<string>;
  shutDown(): void;
}

/** How long a script waits before it closes the connection, so that the response has left. */
const PARTING_DELAY_MS = 50;
const DEADLINE_PASSED = new CallFailure(Code.DEADLINE_EXCEEDED, "the deadline passed at the server");

export class IncomingRequest {
  private readonly declared: Declared;
  private readonly report: CallReport;
  private readonly journal: Journal;
  /** The client is the program under test: its request is checked, and its deadline is left to it. */
  private readonly checksClient: boolean;

  constructor(
    private readonly exchange: ServerExchange,
    private readonly server: ServerState,
  ) {
    const { fields } = exchange.request;
    this.declared = readDeclared(exchange.request);
    this.report = new CallReport(server.traced);
    this.journal = create(JournalSchema, { attempt: firstValue(fields, ATTEMPT_HEADER), handlerSkipped: true });
    this.checksClient = hasExpectations(fields);
  }

  async run(): Promise<void> {
    const { exchange, journal, report } = this;
    const { verb, target, fields } = exchange.request;
    const sink = journal.attempt ? this.server.sink : undefined;
    const opening = sink && setImmediate(() => sink(this.snapshot()));
    const rests = sink && fields.has(REPEAT_HEADER) ? new RestMeter(journal) : undefined;
    report.trace?.fields(">", `${verb} ${target}`, fields);
    if (this.checksClient) this.checkHead();
    try {
      const route = findRoute(exchange.request, this.declared);
      if ("httpStatus" in route) this.refuse(route);
      else await this.serve(route);
    } catch (error) {
      // Node would not send what the case asks for, such as a header that HTTP forbids.
      console.error(`reference server: cannot answer ${quote(journal.attempt)}: ${(error as Error).message}`);
      exchange.output.destroy(error as Error);
    }
    if (this.checksClient) this.checkBody();
    // What the client still sends is read and dropped.
    exchange.inbox.close(CLIENT_GONE);
    clearImmediate(opening);
    if (rests) journal.longestRest = create(RestSchema, rests.stop());
    journal.closed = true;
    sink?.(this.snapshot());
  }

  private async part(parting: Parting): Promise<void> {
    await sleep(PARTING_DELAY_MS);
    if (parting === Parting.SHUTDOWN) this.server.shutDown();
    else if (parting === Parting.GOAWAY) await this.exchange.goaway();
    else await this.exchange.disconnect(undefined);
  }

  private snapshot(): Journal {
    const { journal, report, exchange, server } = this;
    const headers = server.brief ? [] : listOfFields(exchange.request.fields);
    return {
      ...journal,
      requestHeaders: headers.map((field) => create(HeaderFieldSchema, field)),
      requests: server.brief ? [] : [...journal.requests],
      // Whether a handler runs is settled only at the close.
      handlerSkipped: journal.closed && journal.handlerSkipped,
      wire: report.toMessage(),
    };
  }

  private checkHead(): void {
    const { attempt } = this.journal;
    if (this.server.attemptsSeen.has(attempt))
      this.report.complain("request-repeated", "the call was made more than once");
    if (attempt && !invitesRetry(this.exchange.request.fields)) this.server.attemptsSeen.add(attempt);
    checkRequest(this.exchange.request, this.declared, this.report);
  }

  private checkBody(): void {
    const { trailers, inbox } = this.exchange;
    const { complain } = this.report;
    if (trailers?.size) complain("request-trailers", `the request has the trailers ${quote([...trailers.keys()])}`);
    if (this.declared.query && inbox.bytesReceived > 0) complain("connect-get-body", "a GET request has a body");
  }

  private refuse({ httpStatus, allow }: Refusal): void {
    const fields: Fields = new Map(allow ? [["allow", [allow]]] : []);
    this.report.trace?.fields("<", `status ${httpStatus}`, fields);
    this.exchange.respond(httpStatus, withCors(fields, this.exchange.request), "nothing");
  }

  private async serve(route: Route): Promise<void> {
    const { exchange, report, journal } = this;
    const { compression, query, type, timeout } = this.declared;
    const { fields } = exchange.request;
    const { dialect } = route;
    const timeoutMs = timeout === undefined ? undefined : dialect.parseTimeout(timeout);
    const script = readScript(fields);
    const rejection = script instanceof CallFailure ? script : this.rejection(timeoutMs);
    if (rejection || script instanceof CallFailure) {
      const format = { ...route, compressor: undefined, script: undefined };
      return new Responder(exchange, format, report.trace).finish(rejection);
    }

    const body = { compressor: await loadCompressor(compression), limit: this.server.receiveLimit, text: type?.text };
    const compressor = await loadCompressor(chooseCompression(compression, fields.get(dialect.acceptHeader)));
    const responder = new Responder(exchange, { ...route, compressor, script }, report.trace);
    const scriptChecks = script && new ServerScriptChecks(script, exchange, body.compressor !== undefined, report);
    const call = new ServerCall({ ...route, exchange, body, query, responder, journal, report, scriptChecks });
    if (timeoutMs !== undefined) journal.timeoutMs = BigInt(Math.floor(timeoutMs));
    await responder.finish(await this.runHandler(call, this.checksClient ? undefined : timeoutMs));
    if (script?.parting) void this.part(script.parting);
  }

  /** Why no handler may run, if there is a reason. */
  private rejection(timeoutMs: number | undefined): CallFailure | undefined {
    const { compression, timeout } = this.declared;
    if (this.checksClient && !this.journal.attempt)
      return new CallFailure(Code.INVALID_ARGUMENT, `${ATTEMPT_HEADER} is missing`);
    if (!isKnownCompression(compression)) {
      return new CallFailure(
        Code.UNIMPLEMENTED,
        `the encoding ${quote(compression)} is none of ${SUPPORTED_COMPRESSIONS}`,
      );
    }
    if (!this.checksClient && timeout !== undefined && timeoutMs === undefined) {
      return new CallFailure(Code.INVALID_ARGUMENT, `the timeout ${quote(timeout)} is malformed`);
    }
    return undefined;
  }

  private async runHandler(call: ServerCall, timeoutMs: number | undefined): Promise<CallFailure | undefined> {
    const deadline = timeoutMs === undefined ? undefined : startTimer(timeoutMs, () => call.interrupt(DEADLINE_PASSED));
    if (timeoutMs === 0) call.interrupt(DEADLINE_PASSED);
    const { scriptChecks } = call.context;
    let failure = await handle(call).then(() => undefined, asFailure);
    if (scriptChecks && !this.journal.handlerSkipped) {
      await call.holdIfDue();
      failure ??= call.interruption;
    }
    clearTimeout(deadline);
    this.journal.cancelled = call.cancelled && !this.journal.handlerSkipped;
    scriptChecks?.conclude(call.cancelled);
    if (call.cancelled) this.report.trace?.line(">", `stopped: ${call.interruption?.message}`);
    if (failure instanceof Violation && this.checksClient && !call.cancelled)
      this.report.complain(failure.check, failure.message);
    return failure;
  }
}

function asFailure(error: unknown): CallFailure {
  if (error instanceof CallFailure) return error;
  return new CallFailure(Code.INTERNAL, `the reference server cannot do as the case asks: ${(error as Error).message}`);
}

/** REFUSED_STREAM says that the request was not processed, so a client may send it again. */
function invitesRetry(fields: Fields): boolean {
  const script = readScript(fields);
  return !(script instanceof CallFailure) && script?.body?.cut?.http2Code === constants.NGHTTP2_REFUSED_STREAM;
}
