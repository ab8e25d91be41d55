// Turns a request from the runner into the HTTP request to send.
import type { DescMethod } from "@bufbuild/protobuf";
import type { Any } from "@bufbuild/protobuf/wkt";
import { DEFAULT_METHODS, methodAt, takesOneRequest } from "../../contract/methods.js";
import type { ClientCompatRequest } from "../../gen/connectrpc/conformance/v1/client_compat_pb.js";
import { HTTPVersion, Protocol } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import {
  ConformanceService,
  type RawHTTPRequest,
  type StreamResponseDefinition,
  type UnaryResponseDefinition,
} from "../../gen/connectrpc/conformance/v1/service_pb.js";
import { packedTypeName } from "../../wire/any.js";
import { CODEC_BY_NUMBER, type CodecName, decodeMessage, encodeMessage } from "../../wire/codec.js";
import { COMPRESSION_BY_NUMBER, loadCompressor } from "../../wire/compression/index.js";
import { type Fields, fieldsOfList } from "../../wire/fields.js";
import { encodeQuery } from "../../wire/protocols/connect/query.js";
import {
  CONNECT_UNARY,
  CONNECT_VERSION_HEADER,
  type Dialect,
  dialectOf,
  GRPC,
  GRPC_WEB,
} from "../../wire/protocols/dialect.js";
import { frameMessage } from "../body-writer.js";
import { rawBody, rawContents } from "../raw-body.js";
import { cached } from "./message-cache.js";

interface HttpRequest {
  readonly verb: string;
  readonly path: string;
  readonly fields: Fields;
  /** The bytes of each message. Undefined if the request has no body at all. */
  readonly body: readonly Buffer[] | undefined;
}

interface CallShape {
  readonly request: ClientCompatRequest;
  readonly method: DescMethod;
  readonly dialect: Dialect;
  readonly codec: CodecName;
  readonly compression: string;
  /** The request messages in the codec, uncompressed. Empty for a raw request. */
  readonly messages: readonly Uint8Array[];
}

export interface RequestPlan extends CallShape, HttpRequest {}

type Definition = UnaryResponseDefinition | StreamResponseDefinition;

const USER_AGENT = "rpc-parity-reference";

/** Throws if the call cannot be made. */
export async function planRequest(request: ClientCompatRequest): Promise<RequestPlan> {
  const { service = ConformanceService.typeName, rawRequest } = request;
  const path = `/${service}/${request.method ?? DEFAULT_METHODS[request.streamType]?.name ?? "BidiStream"}`;
  const method = methodAt(path);
  const codec = CODEC_BY_NUMBER[request.codec];
  const compression = COMPRESSION_BY_NUMBER[request.compression];
  if (!method) throw new Error(`there is no method ${path}`);
  if (!codec || !compression) throw new Error("the codec or the compression is not supported");
  if (request.httpVersion === HTTPVersion.HTTP_VERSION_3) throw new Error("HTTP/3 is not supported");

  const dialect = dialectOf(request.protocol, method.methodKind === "unary");
  const messages = rawRequest ? [] : encodeRequests(request.requestMessages, method, codec);
  const shape = { request, method, dialect, codec, compression, messages };
  return Object.assign(shape, await (rawRequest ? planRaw(rawRequest) : planRegular(shape, path)));
}

/** What the first request tells the server to answer. */
export function responseDefinitionOf({ request, method }: RequestPlan): Definition | undefined {
  const [first] = request.requestMessages;
  return (
    first &&
    (decodeMessage("proto", method.input, first.value) as { responseDefinition?: Definition }).responseDefinition
  );
}

function encodeRequests(packed: readonly Any[], method: DescMethod, codec: CodecName): Uint8Array[] {
  if (takesOneRequest(method) && packed.length !== 1) {
    throw new Error(`${method.name} takes one request message, and ${packed.length} were given`);
  }
  return packed.map(({ typeUrl, value }) => {
    if (packedTypeName(typeUrl) !== method.input.typeName) {
      throw new Error(`${method.name} takes ${method.input.typeName}, and ${packedTypeName(typeUrl)} was given`);
    }
    if (codec === "proto") return value;
    return cached(typeUrl, value, () =>
      encodeMessage(codec, method.input, decodeMessage("proto", method.input, value)),
    );
  });
}

async function planRegular(shape: CallShape, path: string): Promise<HttpRequest> {
  const { request, dialect, codec, compression, messages } = shape;
  const compressor = await loadCompressor(compression);
  const packer = compressor && {
    compress: (message: Uint8Array) => cached(compression, message, () => compressor.compress(message)),
  };
  const body = messages.map((message) => frameMessage(dialect, packer, message));
  const get = request.useGetHttpMethod && dialect === CONNECT_UNARY;
  const timeoutMs = request.statedTimeoutMs ?? request.timeoutMs;
  const timeout = timeoutMs === undefined ? undefined : dialect.formatTimeout(timeoutMs);

  const fields: Fields = new Map();
  const set = (name: string, value: string | undefined): unknown => value === undefined || fields.set(name, [value]);
  set(dialect.timeoutHeader, request.clientScript?.timeoutHeader ?? timeout);
  if (!get) {
    set("content-type", dialect.contentTypePrefix + codec);
    set(dialect.encodingHeader, compressor?.name);
    if (dialect.protocol === Protocol.CONNECT) set(CONNECT_VERSION_HEADER, "1");
    if (dialect === CONNECT_UNARY && !request.clientScript?.body) set("content-length", String(body[0]?.length));
  }
  if (dialect === GRPC) set("te", "trailers");
  if (dialect === GRPC_WEB) set("x-grpc-web", "1");
  set(dialect.acceptHeader, compression);
  withUserAgent(fieldsOfList(request.requestHeaders, fields));

  if (!get) return { verb: "POST", path, fields, body };
  return {
    verb: "GET",
    path: `${path}?${encodeQuery(codec, compressor?.name, body[0] as Buffer)}`,
    fields,
    body: undefined,
  };
}

function withUserAgent(fields: Fields): Fields {
  return fields.has("user-agent") ? fields : fields.set("user-agent", [USER_AGENT]);
}

async function planRaw(raw: RawHTTPRequest): Promise<HttpRequest> {
  const verb = raw.verb || "GET";
  const body = verb === "GET" && raw.body.case === undefined ? undefined : await rawBody(raw.body);
  return { verb, path: await rawPath(raw), fields: withUserAgent(fieldsOfList(raw.headers)), body };
}

async function rawPath({ uri, rawQueryParams, encodedQueryParams }: RawHTTPRequest): Promise<string> {
  if (rawQueryParams.length + encodedQueryParams.length === 0) return uri;
  const [path, ...query] = uri.split("?");
  const pairs: [string, Buffer][] = [];
  for (const [name, value] of new URLSearchParams(query.join("?"))) pairs.push([name, Buffer.from(value)]);
  for (const { name, value } of rawQueryParams) for (const one of value) pairs.push([name, Buffer.from(one)]);
  for (const { name, value, base64Encode } of encodedQueryParams) {
    const bytes = await rawContents(value);
    pairs.push([name, base64Encode ? Buffer.from(bytes.toBase64({ alphabet: "base64url" })) : bytes]);
  }
  pairs.sort(([a], [b]) => Number(a > b) - Number(a < b));
  return `${path}?${pairs.map(([name, value]) => `${formEncode(Buffer.from(name))}=${formEncode(value)}`).join("&")}`;
}

/** URLSearchParams would not do: it takes text, and a value here may be any bytes. */
function formEncode(bytes: Buffer): string {
  const percent = (byte: string): string => `%${Buffer.from(byte, "latin1").toString("hex").toUpperCase()}`;
  return bytes
    .toString("latin1")
    .replace(/[^\w.~ -]/g, percent)
    .replaceAll(" ", "+");
}
