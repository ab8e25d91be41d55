// The one walk over users' data: messages, states, metadata values and error text. Masks, ids and secrets all go
// through it. It follows the types and not the keys' names, so nothing that a user calls a field can reach one of ours.
import type { Json, JsonObject } from "../json.js";
import {
  type Call,
  type Detail,
  failedOutright,
  type Metadata,
  type Observation,
  type Payload,
  REQUEST_ECHO_TYPE,
  type RequestEcho,
  type Unmet,
} from "../observation.js";
import type { Expectation, Outcome } from "../records.js";
import type { Telemetry } from "../telemetry.js";

/** What to put in place of users' data. A method that is left out changes nothing. */
export interface Rewriter {
  /**
   * A value that the user has named: a field, a header or an attribute, or an entry of one that is a list. `keys` is its
   * path as findings give it, without positions, and is only valid during the call. Undefined goes on inside the value.
   */
  named?(value: Json, keys: readonly string[]): Json | undefined;
  /** Any text. */
  text?(text: string): string;
  number?(value: number): Json;
  /** A key within a message or a state, which in a map is data. */
  key?(key: string): string;
  /** Text of ours that may quote users' data, and may cut it short: a log, a trace, a complaint. */
  quoting?(text: string): string;
}

/** The part of an unmet expectation's path that is ours. */
const STEP_PATH = /^\w+\[\d+\](?:\.error\.\w+|\.\w+)?/;
/** Query parameters that the Connect protocol itself fills. */
const PROTOCOL_PARAMETERS = ["connect", "encoding", "compression", "base64"];

/** Each method gives a copy. `scripted` says that the messages are the conformance service's, whose keys are ours. */
export class UserData {
  constructor(
    private readonly rewriter: Rewriter,
    private readonly scripted = false,
  ) {}

  outcome(outcome: Outcome): Outcome {
    if (outcome.kind === "observed") return { ...outcome, observation: this.observation(outcome.observation) };
    if (outcome.kind === "hung")
      return { ...outcome, ...(outcome.context && { context: this.quote(outcome.context) }) };
    return { ...outcome, message: this.quote(outcome.message) };
  }

  observation(observation: Observation): Observation {
    const { calls, result, telemetry, unmet } = observation;
    return {
      ...observation,
      calls: calls.map((call) => this.call(call)),
      ...(result !== undefined && { result: this.json(result, ["result"]) }),
      ...(telemetry && { telemetry: this.telemetry(telemetry) }),
      ...(unmet && { unmet: unmet.map((each) => this.unmet(each)) }),
    };
  }

  expectation(expectation: Expectation): Expectation {
    const { headers, messages, trailers, error } = expectation;
    return {
      ...expectation,
      headers: this.metadata(headers, ["headers"]),
      messages: messages.map((message) => this.payload(message)),
      trailers: this.metadata(trailers, ["trailers"]),
      error: error && {
        ...error,
        message: error.message && this.text(error.message),
        messageHolds: error.messageHolds && this.text(error.messageHolds),
        details: error.details.map((detail) => this.detail(detail)),
      },
    };
  }

  metadata(metadata: Metadata, parentKeys: string[]): Metadata {
    return metadata.map(([name, values]) => {
      const keys = [...parentKeys, name.toLowerCase()];
      return [name, values.map((value) => String(this.rewriter.named?.(value, keys) ?? this.text(value)))];
    });
  }

  /** A value that is entirely the user's. `keys` are ours, and lead to it. */
  json(value: Json, keys: string[], isNamed = false): Json {
    const replacement = isNamed ? this.rewriter.named?.(value, keys) : undefined;
    if (replacement !== undefined) return replacement;
    if (typeof value === "string") return this.text(value);
    if (typeof value === "number") return this.rewriter.number?.(value) ?? value;
    if (Array.isArray(value)) return value.map((item) => this.json(item, keys, isNamed));
    return typeof value === "object" && value !== null ? this.object(value, keys) : value;
  }

  private object(object: JsonObject, keys: string[]): JsonObject {
    const entries = Object.entries(object).map(([key, item]) => {
      keys.push(key);
      const rewritten = this.json(item, keys, true);
      keys.pop();
      return [this.rewriter.key?.(key) ?? key, rewritten];
    });
    return Object.fromEntries(entries);
  }

  private call(call: Call): Call {
    const { error, requests, journal, complaints, trace } = call;
    const block = (name: "headers" | "trailers"): Metadata =>
      this.metadata(call[name], failedOutright(call) ? ["calls", "error", "metadata"] : ["calls", name]);
    const details = error?.details.map((detail) => this.detail(detail)) ?? [];
    return {
      ...call,
      ...(error && { error: { ...error, message: this.text(error.message), details } }),
      messages: call.messages.map((message) =>
        this.scripted ? this.payload(message as Payload) : this.json(message, ["calls", "messages"]),
      ),
      headers: block("headers"),
      trailers: block("trailers"),
      ...(requests && { requests: this.requests(requests, ["calls", "requests"]) }),
      ...(journal?.ran && {
        journal: {
          ...journal,
          headers: this.metadata(journal.headers, ["calls", "journal", "headers"]),
          requests: this.requests(journal.requests, ["calls", "journal", "requests"]),
        },
      }),
      ...(complaints && { complaints: complaints.map((each) => ({ ...each, message: this.quote(each.message) })) }),
      ...(trace && { trace: trace.map((line) => this.quote(line)) }),
    };
  }

  /** In a scripted call, a request that was recognised is stored as a label of ours. */
  private requests(requests: Json[], keys: string[]): Json[] {
    if (!this.scripted) return requests.map((request) => this.json(request, keys));
    return requests.map((request) => (typeof request === "string" ? request : this.detail(request as Detail)));
  }

  private payload({ data, requestInfo }: Payload): Payload {
    return { data: this.text(data), ...(requestInfo && { requestInfo: this.echo(requestInfo) }) };
  }

  private echo(echo: RequestEcho): RequestEcho {
    const query = echo.query?.flatMap((entry) =>
      PROTOCOL_PARAMETERS.includes(entry[0]) ? [entry] : this.metadata([entry], ["query"]),
    );
    return {
      ...echo,
      headers: this.metadata(echo.headers, ["headers"]),
      requests: this.requests(echo.requests, ["requests"]),
      ...(query && { query }),
    };
  }

  private detail(detail: Detail): Detail {
    const { type } = detail;
    if ("bytes" in detail) return { type, bytes: this.text(detail.bytes) };
    if (this.scripted && type === REQUEST_ECHO_TYPE) return { type, value: this.echo(detail.value as RequestEcho) };
    return { type, value: this.json(detail.value, ["calls", "error", "details", "value"]) };
  }

  private unmet({ path, value, expected, note }: Unmet): Unmet {
    const [ours = ""] = STEP_PATH.exec(path) ?? [];
    const theirs = path.slice(ours.length).replace(/[^.[\]"]+(?=$|[.["])/g, (key) => this.rewriter.key?.(key) ?? key);
    const isOurs = path === `${ours}.length` || path === ours.replace(/(?:\.error\.code)?$/, ".error.code");
    const values = isOurs ? { value, expected } : { value: this.json(value, []), expected: this.json(expected, []) };
    return { path: ours + theirs, ...values, ...(note !== undefined && { note: this.quote(note) }) };
  }

  private telemetry({ spans, metrics }: Telemetry): Telemetry {
    return {
      spans: spans.map((span) => {
        const parentKeys = ["spans", `${span.kind} ${span.name}`];
        return {
          ...span,
          name: this.text(span.name),
          parent: span.parent && this.spanName(span.parent),
          status: { ...span.status, message: this.text(span.status.message) },
          attributes: this.object(span.attributes, [...parentKeys, "attributes"]),
          events: span.events.map(({ name, attributes }) => ({
            name: this.text(name),
            attributes: this.object(attributes, [...parentKeys, "events", "attributes"]),
          })),
          links: span.links?.map((link) => ({
            span: this.spanName(link.span),
            attributes: this.object(link.attributes, [...parentKeys, "links", "attributes"]),
          })),
        };
      }),
      metrics: metrics.map((metric) => ({
        ...metric,
        name: this.rewriter.key?.(metric.name) ?? metric.name,
        labelSets: metric.labelSets.map((labels) => this.object(labels, ["metrics", metric.name, "labelSets"])),
      })),
    };
  }

  /** The kind that follows it in brackets is ours. */
  private spanName(text: string): string {
    return text.replace(/^.*(?= \(\w+\)$)|^.+/s, (name) => this.text(name));
  }

  private text(text: string): string {
    return this.rewriter.text?.(text) ?? text;
  }

  private quote(text: string): string {
    return this.rewriter.quoting?.(text) ?? text;
  }
}
