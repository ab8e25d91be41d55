// Compares what the client saw with what the case expects.
import type { Rules } from "../../recording/header.js";
import { differingPaths, type Json, type Path, pathText, valueAt } from "../../recording/json.js";
import {
  type Call,
  type CallError,
  type Detail,
  failedOutright,
  type Metadata,
  type Payload,
  REQUEST_ECHO_TYPE,
  type RequestEcho,
} from "../../recording/observation.js";
import type { Coordinates, Expectation, ScriptedCall } from "../../recording/records.js";
import type { Mismatch } from "../findings/deviation.js";
import { joinValues, type MetadataMap, readMetadata, readMetadataCompat } from "../normalisers/metadata.js";
import { PROTOCOL_HEADERS } from "../normalisers/transport-owned.js";

/** A handler may report what is left of the timeout, so it may be short by the time in transit. */
const TIMEOUT_SLACK_MS = 500;
/** A long timeout is written in a coarser unit, and no specification says which way to round. */
const TIMEOUT_ROUNDING = 0.01;
/** A server may round a deadline to its own clock. */
const CLOCK_TICK_MS = 16;
/** gRPC lists invalid_argument too, but the Connect libraries give it for a malformed call by design. */
const HANDLER_CODES = ["not_found", "already_exists", "failed_precondition", "aborted", "out_of_range", "data_loss"];
const HANDLER_CODES_RULE = "gRPC status codes: libraries never make certain codes, so that those name the application";
/** Once a stream is out of step, every later message differs too. */
const MAX_MESSAGES_NAMED = 4;
const NO_ECHO: RequestEcho = { headers: [], requests: [] };

type ExpectedError = NonNullable<Expectation["error"]>;

export class ResultCheck {
  private readonly mismatches: Mismatch[] = [];
  private readonly read: (metadata: Metadata) => MetadataMap;

  constructor(
    private readonly expected: Expectation,
    private readonly script: ScriptedCall,
    private readonly at: Coordinates,
    private readonly rules: Rules,
  ) {
    this.read = rules.compat ? readMetadataCompat : readMetadata;
  }

  against(call: Call): Mismatch[] {
    const { expected } = this;
    if (expected.error && call.error) this.checkError(expected.error, call.error);
    else if (expected.error || call.error) {
      this.add(["error", "code"], call.error?.code ?? "ok", expected.error?.codes[0] ?? "ok", errorNote(call.error));
      // A call that failed outright has nothing else to compare with one that succeeded.
      if (failedOutright(expected) || failedOutright(call)) return this.mismatches;
    }
    this.checkMessages(call.messages as Payload[]);
    this.checkResponseMetadata(call);
    if (expected.httpStatus !== undefined && call.httpStatus !== undefined) {
      this.checkEqual(["httpStatus"], call.httpStatus, expected.httpStatus);
    }
    return this.mismatches;
  }

  private checkError(expected: ExpectedError, error: CallError): void {
    const level = this.rules.compat ? "must" : expected.codeLevel;
    if (level !== "parity" && !this.allowedCodes(expected).includes(error.code)) {
      this.add(["error", "code"], error.code, expected.codes.join(" or "), errorNote(error), level);
    }
    if (expected.libraryMade && HANDLER_CODES.includes(error.code) && this.at.transport.startsWith("grpc")) {
      const found = this.mismatch(
        ["error", "code"],
        error.code,
        "a code that libraries make",
        errorNote(error),
        "should",
      );
      this.mismatches.push({ ...found, rule: HANDLER_CODES_RULE });
    }
    if (expected.message !== undefined) this.checkEqual(["error", "message"], error.message, expected.message);
    if (expected.messageHolds && !error.message.includes(expected.messageHolds)) {
      this.add(["error", "message"], error.message, `any text with "${expected.messageHolds}" in it`);
    }
    const typesOf = (details: Detail[]): string => details.map(({ type }) => type).join(", ");
    if (error.details.length !== expected.details.length) {
      this.add(["error", "details"], typesOf(error.details) || null, typesOf(expected.details) || null);
      return;
    }
    for (const [index, wanted] of expected.details.entries()) {
      const detail = error.details[index] ?? wanted;
      const [echo, wantedEcho] = [echoIn(detail), echoIn(wanted)];
      if (echo && wantedEcho) this.checkEcho(["error", "details", index, "requestInfo"], echo, wantedEcho, true);
      else this.checkEqual(["error", "details", index], detail, wanted);
    }
  }

  private allowedCodes({ codes }: ExpectedError): string[] {
    const mayReset =
      this.rules.cancelStandsForDeadline && this.script.timeoutMs !== undefined && !this.at.transport.endsWith("-h1");
    return mayReset && codes.length === 1 && codes[0] === "deadline_exceeded" ? [...codes, "canceled"] : codes;
  }

  private checkMessages(messages: Payload[]): void {
    this.checkEqual(["messages", "length"], messages.length, this.expected.messages.length);
    let wrong = 0;
    for (const [index, wanted] of this.expected.messages.entries()) {
      const message = messages[index];
      if (!message || wrong === MAX_MESSAGES_NAMED) return;
      const before = this.mismatches.length;
      this.checkEqual(["messages", index, "data"], message.data, wanted.data);
      const path = ["messages", index, "requestInfo"];
      this.checkEcho(path, message.requestInfo ?? NO_ECHO, wanted.requestInfo ?? NO_ECHO, index === 0);
      if (this.mismatches.length > before) wrong++;
    }
  }

  private checkEcho(path: Path, echo: RequestEcho, wanted: RequestEcho, whole: boolean): void {
    this.checkEqual([...path, "requests"], echo.requests, wanted.requests);
    if (!whole) return;
    this.mismatches.push(...this.missing([...path, "headers"], echo.headers, wanted.headers));
    this.checkTimeout([...path, "timeout"], echo.timeoutMs, wanted.timeoutMs);
    if (echo.query?.length && wanted.query?.length) {
      // One expectation serves every codec, and the query names the codec of the run.
      const query = wanted.query.map(([name, values]): Metadata[number] =>
        name === "encoding" && values.length === 0 ? [name, [this.at.codec ?? ""]] : [name, values],
      );
      this.mismatches.push(...this.missing([...path, "query"], echo.query, query));
    }
  }

  private checkTimeout(path: Path, seen: number | undefined, sent: number | undefined): void {
    if (seen === undefined || sent === undefined) {
      if (seen !== sent) this.add(path, seen === undefined ? null : "set", sent ?? null);
      return;
    }
    const coarse = this.script.exactTimeout ? CLOCK_TICK_MS : Math.floor(sent * TIMEOUT_ROUNDING);
    const rounding = this.rules.compat ? 0 : coarse;
    const [least, most] = [Math.max(0, sent - rounding - TIMEOUT_SLACK_MS), sent + rounding];
    if (seen >= least && seen <= most) return;
    // The figure itself changes from run to run, so a waiver could never hold it.
    this.add(path, seen > most ? "longer" : "shorter", `${least} to ${most} ms`, `it was ${seen} ms`);
  }

  private checkResponseMetadata(call: Call): void {
    const { headers, trailers, error } = this.expected;
    const apart = [
      ...this.missing(["headers"], call.headers, headers),
      ...this.missing(["trailers"], call.trailers, trailers),
    ];
    const singleReply = this.script.streamType === "unary" || this.script.streamType === "client-stream";
    if (apart.length > 0 && singleReply && failedOutright(this.expected)) {
      const bag: Metadata = [...readMetadata([...headers, ...trailers])];
      const inTrailers = this.missing(["error", "metadata"], call.trailers, bag);
      if (inTrailers.length === 0 || this.missing([], call.headers, bag).length === 0) return;
      const reportsOneBag = !call.headers.some(([name]) => !PROTOCOL_HEADERS.has(name.toLowerCase()));
      this.mismatches.push(...(reportsOneBag ? inTrailers : apart));
      return;
    }
    this.mismatches.push(...apart);
    if (!error && !call.error && !this.rules.compat && !this.script.raw) {
      this.checkLeaks("headers", call.headers, headers, trailers);
      this.checkLeaks("trailers", call.trailers, trailers, headers);
    }
  }

  /** Names from the request, or from the other block, that nobody put in this one. */
  private checkLeaks(field: string, actual: Metadata, own: Metadata, other: Metadata): void {
    const foreign = [...this.script.requestHeaderNames, ...other.map(([name]) => name.toLowerCase())];
    // With no messages gRPC may send a single block, which clients show as either.
    if (foreign.length === 0 || this.expected.messages.length === 0) return;
    const [seen, set] = [this.read(actual), this.read(own)];
    for (const name of new Set(foreign)) {
      if (seen.has(name) && !set.has(name) && !PROTOCOL_HEADERS.has(name)) {
        this.add([field, name], joinValues(seen.get(name)), null, `the handler did not put this name in the ${field}`);
      }
    }
  }

  private missing(path: Path, actual: Metadata, wanted: Metadata): Mismatch[] {
    if (wanted.length === 0) return [];
    const seen = this.read(actual);
    return [...this.read(wanted)].flatMap(([name, values]) => {
      const [value, reference] = [joinValues(seen.get(name)), joinValues(values)];
      return value === reference ? [] : [this.mismatch([...path, name], value, reference)];
    });
  }

  private checkEqual(path: Path, actual: Json, wanted: Json): void {
    for (const inner of differingPaths([actual, wanted])) {
      this.add([...path, ...inner], valueAt(actual, inner), valueAt(wanted, inner));
    }
  }

  private add(...parts: Parameters<ResultCheck["mismatch"]>): void {
    this.mismatches.push(this.mismatch(...parts));
  }

  private mismatch(path: Path, value: Json, reference: Json, note?: string, level?: Mismatch["level"]): Mismatch {
    const { expected } = this;
    return { path: pathText(path), value, reference, note, level: level ?? expected.level, rule: expected.rule };
  }
}

function errorNote(error: CallError | undefined): string | undefined {
  return error?.message ? `the error says ${JSON.stringify(error.message.slice(0, 200))}` : undefined;
}

function echoIn(detail: Detail): RequestEcho | undefined {
  return detail.type === REQUEST_ECHO_TYPE && "value" in detail ? (detail.value as RequestEcho) : undefined;
}
