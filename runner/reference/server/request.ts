// What a request declares about itself, before anything is judged.
import { fromBinary } from "@bufbuild/protobuf";
import { SERVER_SCRIPT_HEADER } from "../../contract/constants.js";
import { Code } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import { type ServerScript, ServerScriptSchema } from "../../gen/rpcparity/v1/wire_pb.js";
import { isKnownCompression } from "../../wire/compression/index.js";
import { type Fields, firstValue, listElements } from "../../wire/fields.js";
import { parseQuery } from "../../wire/protocols/connect/query.js";
import { CONNECT_UNARY, type ContentType, parseContentType } from "../../wire/protocols/dialect.js";
import { CallFailure } from "../../wire/status.js";
import type { RequestHead } from "./exchange.js";

export interface Declared {
  readonly path: string;
  /** Set for GET. */
  readonly query: Fields | undefined;
  /** Undefined if the request is in none of the protocols. */
  readonly type: ContentType | undefined;
  readonly compression: string;
  readonly timeout: string | undefined;
}

export function readDeclared({ verb, target, fields }: RequestHead): Declared {
  const mark = target.indexOf("?");
  const query = verb === "GET" ? parseQuery(mark < 0 ? "" : target.slice(mark + 1)) : undefined;
  const type = query
    ? { dialect: CONNECT_UNARY, codec: firstValue(query, "encoding") ?? "", text: false }
    : parseContentType(firstValue(fields, "content-type"));
  const compression = query
    ? firstValue(query, "compression")
    : type && firstValue(fields, type.dialect.encodingHeader);
  return {
    path: mark < 0 ? target : target.slice(0, mark),
    query,
    type,
    compression: compression || "identity",
    timeout: type && firstValue(fields, type.dialect.timeoutHeader),
  };
}

/** The request's own compression, unless the client lists others and not that one. Then the first that is known. */
export function chooseCompression(declared: string, acceptValues: string[] | undefined): string {
  if (!acceptValues) return declared;
  const accepted = listElements(acceptValues);
  if (declared !== "identity" && accepted.includes(declared)) return declared;
  return accepted.find(isKnownCompression) ?? "identity";
}

export function readScript(fields: Fields): ServerScript | CallFailure | undefined {
  const value = firstValue(fields, SERVER_SCRIPT_HEADER);
  try {
    return value === undefined ? undefined : fromBinary(ServerScriptSchema, Buffer.from(value, "base64url"));
  } catch {
    return new CallFailure(Code.INVALID_ARGUMENT, `${SERVER_SCRIPT_HEADER} is no ServerScript in URL-safe base64`);
  }
}
