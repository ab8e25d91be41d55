import type { DescMethod } from "@bufbuild/protobuf";
import { methodAt } from "../../contract/methods.js";
import { type CodecName, isCodec } from "../../wire/codec.js";
import { firstValue } from "../../wire/fields.js";
import { type Dialect, dialectOf, GRPC_WEB } from "../../wire/protocols/dialect.js";
import type { RequestHead } from "./exchange.js";
import type { Declared } from "./request.js";

const TEXT_TYPE = "application/grpc-web-text";

export interface Route {
  readonly method: DescMethod;
  readonly dialect: Dialect;
  readonly codec: CodecName;
  /** Of the response. */
  readonly contentType: string;
  /** The response is base64. */
  readonly text: boolean;
}

/** A request that is answered by an HTTP status alone. */
export interface Refusal {
  readonly httpStatus: number;
  readonly allow?: string;
}

export function findRoute({ verb, fields }: RequestHead, { path, type, query }: Declared): Route | Refusal {
  const method = methodAt(path);
  if (!method) return { httpStatus: 404 };
  const allowsGet = method.name === "IdempotentUnary";
  if (verb !== "POST" && !(query && allowsGet)) return { httpStatus: 405, allow: allowsGet ? "GET, POST" : "POST" };
  if (
    !type ||
    !isCodec(type.codec) ||
    type.dialect !== dialectOf(type.dialect.protocol, method.methodKind === "unary")
  ) {
    return { httpStatus: 415 };
  }
  const { dialect, codec } = type;
  const text = type.text || (dialect === GRPC_WEB && (firstValue(fields, "accept")?.startsWith(TEXT_TYPE) ?? false));
  const mirrored = query || text !== type.text ? undefined : firstValue(fields, "content-type");
  return {
    method,
    dialect,
    codec,
    text,
    contentType: mirrored ?? (text ? `${TEXT_TYPE}+` : dialect.contentTypePrefix) + codec,
  };
}
