// Turns what programs report of a call to the conformance service into the recording's own terms.
// A program under test can report any bytes, and those that do not decode are compared as bytes.
import { isUtf8 } from "node:buffer";
import { fromBinary, toBinary, toJson } from "@bufbuild/protobuf";
import type { Any } from "@bufbuild/protobuf/wkt";
import { codeName } from "../contract/codes.js";
import { conformanceRegistry } from "../contract/registry.js";
import type { ClientResponseResult } from "../gen/connectrpc/conformance/v1/client_compat_pb.js";
import {
  type ConformancePayload,
  type ConformancePayload_RequestInfo,
  ConformancePayload_RequestInfoSchema,
} from "../gen/connectrpc/conformance/v1/service_pb.js";
import { InputEnd, type Journal } from "../gen/rpcparity/v1/journal_pb.js";
import { Level, type WireReport } from "../gen/rpcparity/v1/wire_pb.js";
import { orUndefined } from "../input/or-undefined.js";
import { packedTypeName } from "../wire/any.js";
import type { Json } from "./json.js";
import {
  type Call,
  type CallJournal,
  type Complaint,
  type Detail,
  type HandlerJournal,
  type Metadata,
  type Payload,
  REQUEST_ECHO_TYPE,
  type RequestEcho,
} from "./observation.js";

const BASE64_PREFIX = "base64:";

export const INPUT_ENDS: Record<InputEnd, HandlerJournal["inputEnd"]> = {
  [InputEnd.UNSPECIFIED]: undefined,
  [InputEnd.CLEAN]: "clean",
  [InputEnd.FAILED]: "failed",
};

export function metadataOf(headers: { name: string; value: string[] }[]): Metadata {
  return headers.map(({ name, value }) => [name, value]);
}

/** Reads the reports of one case, whose request messages it recognises when they are echoed. */
export class ScriptedCallReader {
  private readonly labels = new Map<string, string>();
  private readonly labelled: { message: Any; label: string }[];

  constructor(
    private readonly method: string,
    sent: Any[],
  ) {
    this.labelled = sent.map((message, index) => {
      const key = keyOf(packedTypeName(message.typeUrl), message.value);
      const label = this.labels.getOrInsertComputed(key, () => `request ${index + 1}`);
      return { message, label };
    });
  }

  /** `journal` is null when the server keeps journals and no handler wrote one. */
  call(result: ClientResponseResult, journal?: Journal | null): Call {
    const { error } = result;
    const complaints = [result.wire, journal?.wire].flatMap(complaintsOf);
    const trace = [result.wire, journal?.wire].find((wire) => wire?.trace.length)?.trace;
    return {
      method: this.method,
      headers: metadataOf(result.responseHeaders),
      messages: result.payloads.map((payload) => this.payload(payload)),
      trailers: metadataOf(result.responseTrailers),
      error: error && {
        code: codeName(error.code),
        message: error.message ?? "",
        details: error.details.map((detail) => this.detail(detail)),
      },
      httpStatus: result.httpStatusCode,
      journal: journal === undefined ? undefined : this.journal(journal),
      complaints: complaints.length > 0 ? complaints : undefined,
      trace,
    };
  }

  private payload({ data, requestInfo }: ConformancePayload): Payload {
    const echo = requestInfo && this.echo(requestInfo);
    // Programs differ in whether they leave out an empty echo or send it.
    const isEmpty = !echo?.headers.length && !echo?.requests.length && echo?.timeoutMs === undefined && !echo?.query;
    return isEmpty ? { data: readable(data) } : { data: readable(data), requestInfo: echo };
  }

  private echo({ requestHeaders, timeoutMs, requests, connectGetInfo }: ConformancePayload_RequestInfo): RequestEcho {
    return {
      headers: metadataOf(requestHeaders),
      timeoutMs: timeoutMs === undefined ? undefined : Number(timeoutMs),
      requests: requests.map((request, index) => this.request(request, index)),
      query: connectGetInfo && metadataOf(connectGetInfo.queryParams),
    };
  }

  private journal(journal: Journal | null): CallJournal {
    if (!journal || journal.handlerSkipped) return { ran: false };
    return {
      ran: true,
      headers: metadataOf(journal.requestHeaders),
      timeoutMs: journal.timeoutMs === undefined ? undefined : Number(journal.timeoutMs),
      requests: journal.requests.map((request, index) => this.request(request, index)),
      inputEnd: INPUT_ENDS[journal.inputEnd],
      cancelled: journal.cancelled,
      cleanedUp: journal.closed,
      responsesSent: journal.responsesSent,
    };
  }

  /** The bytes nearly always match. Where they do not, another library may just order the fields differently. */
  private request(message: Any, position: number): Json {
    const likely = this.labelled[position];
    if (likely?.message.typeUrl === message.typeUrl && Buffer.compare(likely.message.value, message.value) === 0) {
      return likely.label;
    }
    const type = packedTypeName(message.typeUrl);
    return (
      this.labels.get(keyOf(type, message.value)) ??
      this.labels.get(keyOf(type, reencoded(type, message.value))) ??
      this.detail(message)
    );
  }

  private detail(message: Any): Detail {
    const type = packedTypeName(message.typeUrl);
    const schema = conformanceRegistry.getMessage(type);
    const value = orUndefined((): Json | undefined =>
      type === REQUEST_ECHO_TYPE
        ? this.echo(fromBinary(ConformancePayload_RequestInfoSchema, message.value))
        : schema && toJson(schema, fromBinary(schema, message.value), { registry: conformanceRegistry }),
    );
    return value === undefined ? { type, bytes: message.value.toBase64() } : { type, value };
  }
}

function complaintsOf(wire: WireReport | undefined): Complaint[] {
  return (wire?.complaints ?? []).map(({ check, message, rule, level, beyondCompat }) => ({
    check,
    message,
    rule,
    level: level === Level.SHOULD ? "should" : "must",
    beyondCompat,
    compatOnly: level === Level.PARITY || undefined,
  }));
}

/** Undefined unless the bytes are text. */
export function textIn(bytes: Uint8Array): string | undefined {
  const buffer = asBuffer(bytes);
  return isUtf8(buffer) && !buffer.includes(0) ? buffer.toString() : undefined;
}

/** Text where the bytes are text, so that a diff can be read. No two byte strings give the same result. */
function readable(data: Uint8Array): string {
  const text = textIn(data);
  return text === undefined || text.startsWith(BASE64_PREFIX) ? BASE64_PREFIX + data.toBase64() : text;
}

function reencoded(type: string, bytes: Uint8Array): Uint8Array {
  const schema = conformanceRegistry.getMessage(type);
  return (schema && orUndefined(() => toBinary(schema, fromBinary(schema, bytes)))) ?? bytes;
}

function keyOf(type: string, bytes: Uint8Array): string {
  return `${type} ${asBuffer(bytes).toString("latin1")}`;
}

function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
