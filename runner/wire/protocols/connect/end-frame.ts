// The last envelope of a Connect stream: the EndStreamResponse, in JSON whatever the codec.
import { Code } from "../../../gen/connectrpc/conformance/v1/config_pb.js";
import { type Complain, quote } from "../../checks.js";
import { type Fields, fieldsOfList, isFieldValue, isToken, listOfFields } from "../../fields.js";
import { CallFailure, type Ending, type Status } from "../../status.js";
import { isObject, type JsonObject, parseObject, unknownKeys } from "./json.js";
import { encodeStatus, parseStatus } from "./status.js";

export function encodeEndFrame({ status, trailers }: Ending): Buffer {
  const json: JsonObject = {};
  if (status) json.error = encodeStatus(status);
  if (trailers.size > 0)
    json.metadata = Object.fromEntries(listOfFields(trailers).map(({ name, value }) => [name, value]));
  return Buffer.from(JSON.stringify(json));
}

export function parseEndFrame(data: Buffer, complain: Complain): Ending {
  const json = parseObject(data, "the end-stream message", complain);
  if (!json) {
    return { status: new CallFailure(Code.INTERNAL, "the end-stream message is no JSON object"), trailers: new Map() };
  }
  for (const key of unknownKeys(json, ["error", "metadata"])) {
    complain("connect-json-unknown-key", `the end-stream message has the key ${quote(key)}`);
  }
  const status = parseError(json.error, complain) ?? failureOfShape(json.metadata ?? {});
  return { status, trailers: parseMetadata(json.metadata, complain) };
}

/** Trailers that cannot be read are lost, so the call has not succeeded. */
function failureOfShape(metadata: unknown): Status | undefined {
  if (isObject(metadata) && Object.values(metadata).every(Array.isArray)) return undefined;
  return new CallFailure(Code.INTERNAL, "the metadata is no object of arrays");
}

function parseError(error: unknown, complain: Complain): Status | undefined {
  if (error === undefined) return undefined;
  if (isObject(error)) return parseStatus(error, Code.UNKNOWN, complain);
  complain("connect-error-shape", `the error is ${quote(error)}, not an object`);
  return error === null ? undefined : new CallFailure(Code.INTERNAL, "the error is no JSON object");
}

function parseMetadata(metadata: unknown, complain: Complain): Fields {
  const trailers: Fields = new Map();
  if (!isObject(metadata)) {
    if (metadata !== undefined) complain("connect-end-metadata", `the metadata is ${quote(metadata)}, not an object`);
    return trailers;
  }
  for (const [name, values] of Object.entries(metadata)) {
    if (!isToken(name)) complain("connect-end-metadata", `the metadata has the name ${quote(name)}`);
    const value = Array.isArray(values) ? values.filter((one) => typeof one === "string") : [];
    if (!Array.isArray(values) || value.length < values.length || !value.every(isFieldValue)) {
      complain("connect-end-metadata", `the metadata ${quote(name)} is ${quote(values)}`);
    }
    fieldsOfList([{ name, value }], trailers);
  }
  return trailers;
}
