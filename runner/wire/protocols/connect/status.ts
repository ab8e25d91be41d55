// Connect's JSON error, as the body of a unary response and inside an end-stream message.
import { type DescMessage, equals, fromBinary, fromJson, type JsonValue, toBinary } from "@bufbuild/protobuf";
import type { Any } from "@bufbuild/protobuf/wkt";
import { CODE_NAMES, codeName } from "../../../contract/codes.js";
import { conformanceRegistry } from "../../../contract/registry.js";
import type { Code } from "../../../gen/connectrpc/conformance/v1/config_pb.js";
import { packBytes, packedTypeName } from "../../any.js";
import { type Complain, quote } from "../../checks.js";
import { base64Form, encodeBase64 } from "../../fields.js";
import { type Status, statusOfHttp } from "../../status.js";
import { isObject, type JsonObject, parseObject, unknownKeys } from "./json.js";

const HTTP_STATUS_OF_CODE = [200, 499, 500, 400, 504, 404, 409, 403, 429, 400, 409, 400, 501, 500, 503, 500, 401];

export function httpStatusOf(code: Code): number {
  return HTTP_STATUS_OF_CODE[code] ?? 500;
}

export function encodeStatus({ code, message, details }: Status): JsonObject {
  const json: JsonObject = { code: codeName(code) };
  if (message) json.message = message;
  if (details.length > 0) {
    json.details = details.map(({ typeUrl, value }) => ({ type: packedTypeName(typeUrl), value: encodeBase64(value) }));
  }
  return json;
}

/** Reads the body of a unary response whose HTTP status is not 200. */
export function parseErrorBody(body: Buffer, httpStatus: number, complain: Complain): Status {
  const inferred = statusOfHttp(httpStatus);
  if (body.length === 0) complain("connect-error-empty", "the error has no body");
  const json = body.length > 0 ? parseObject(body, "the error", complain) : undefined;
  if (!json) return inferred;
  const status = parseStatus(json, inferred.code, complain);
  if (json.code === codeName(status.code) && httpStatus !== httpStatusOf(status.code)) {
    complain(
      "connect-error-http-status",
      `${json.code} came with HTTP status ${httpStatus}, not ${httpStatusOf(status.code)}`,
    );
  }
  return status;
}

/** `fallback` stands in for a code that is missing or unknown. */
export function parseStatus(json: JsonObject, fallback: Code, complain: Complain): Status {
  const { message = "", details = [] } = json;
  const code = CODE_NAMES.indexOf(json.code as string);
  if (code < 1) complain("connect-error-code", `the code is ${quote(json.code)}`);
  if (typeof message !== "string") complain("connect-error-shape", `the message is ${quote(message)}`);
  if (!Array.isArray(details)) complain("connect-error-shape", `the details are ${quote(details)}`);
  for (const key of unknownKeys(json, ["code", "message", "details"])) {
    complain("connect-json-unknown-key", `the error has the key ${quote(key)}`);
  }
  return {
    code: code < 1 ? fallback : code,
    message: typeof message === "string" ? message : "",
    details: Array.isArray(details) ? details.flatMap((detail) => parseDetail(detail, complain) ?? []) : [],
  };
}

function parseDetail(detail: unknown, complain: Complain): Any | undefined {
  if (!isObject(detail)) {
    complain("connect-detail-type", `a detail is ${quote(detail)}, not an object`);
    return undefined;
  }
  const { type, value, debug } = detail;
  const form = typeof value === "string" ? base64Form(value) : "invalid";
  if (typeof type !== "string" || !/^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$/.test(type)) {
    complain("connect-detail-type", `the type of a detail is ${quote(type)}`);
  }
  if (form === "padded") complain("connect-detail-value", "the value of a detail is padded");
  if (form === "invalid") complain("connect-detail-value", `the value of a detail is ${quote(value)}`);
  for (const key of unknownKeys(detail, ["type", "value", "debug"])) {
    complain("connect-detail-unknown-key", `a detail has the key ${quote(key)}`);
  }
  if (typeof type !== "string" || form === "invalid") return undefined;
  const packed = packBytes(packedTypeName(type), Buffer.from(value as string, "base64"));
  if (debug !== undefined) checkDebug(packed, debug, complain);
  return packed;
}

function checkDebug({ typeUrl, value }: Any, debug: unknown, complain: Complain): void {
  const name = packedTypeName(typeUrl);
  const schema = conformanceRegistry.getMessage(name);
  if (!schema) complain("connect-detail-debug-type", `a detail of the unknown type ${quote(name)} has debug`);
  else if (!debugAgrees(schema, value, debug))
    complain("connect-detail-debug", `debug is not the JSON form of the detail's ${name}`);
}

/** Accepts the bare message and its `Any` form. */
function debugAgrees(schema: DescMessage, value: Uint8Array, debug: unknown): boolean {
  const registry = conformanceRegistry;
  const forms = [debug];
  if (isObject(debug) && packedTypeName(String(debug["@type"])) === schema.typeName) {
    const { "@type": _, ...bare } = debug;
    forms.push(bare, bare.value);
  }
  return forms.some((form) => {
    try {
      const shown = fromJson(schema, form as JsonValue, { registry });
      // The same bytes settle it, at a fraction of the cost.
      if (Buffer.compare(toBinary(schema, shown), value) === 0) return true;
      return equals(schema, shown, fromBinary(schema, value), { registry, unpackAny: true });
    } catch {
      return false;
    }
  });
}
