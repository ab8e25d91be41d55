// The checks on the head of a request.
import { isUtf8 } from "node:buffer";
import type { Socket } from "node:net";
import { TLSSocket } from "node:tls";
import { EXPECT_HEADERS } from "../../contract/constants.js";
import { Protocol } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import { type CheckId, type Complain, quote } from "../../wire/checks.js";
import { CODEC_BY_NUMBER } from "../../wire/codec.js";
import { COMPRESSION_BY_NUMBER } from "../../wire/compression/index.js";
import { type Fields, firstValue, isToken, listElements } from "../../wire/fields.js";
import { isBase64Query, QUERY_ORDER } from "../../wire/protocols/connect/query.js";
import { CONNECT_VERSION_HEADER, type Dialect, GRPC } from "../../wire/protocols/dialect.js";
import type { CallReport } from "../report.js";
import type { RequestHead } from "./exchange.js";
import type { Declared } from "./request.js";

const EXPECT_NAMES: readonly string[] = Object.values(EXPECT_HEADERS);
const PROTOCOL_NAMES = [undefined, "Connect", "gRPC", "gRPC-Web"];

/** The runner says what to expect only when the client is the program under test. */
export function hasExpectations(fields: Fields): boolean {
  return EXPECT_NAMES.some((name) => fields.has(name));
}

export function checkRequest(head: RequestHead, declared: Declared, report: CallReport): void {
  const { fields } = head;
  const { type, query } = declared;
  const { complain } = report;
  checkExpected(head, declared, complain);
  checkSingle(fields, EXPECT_NAMES, complain);
  if (!type) return;
  const { dialect } = type;
  checkSingle(fields, ["content-type", dialect.encodingHeader, dialect.timeoutHeader], complain);
  checkTimeout(dialect, declared.timeout, report);
  const accepted = fields.get(dialect.acceptHeader);
  if (accepted && !listElements(accepted).every((name) => name === "" || isToken(name))) {
    complain("accept-encoding-syntax", `${dialect.acceptHeader} is ${quote(accepted.join(","))}`);
  }
  if (dialect === GRPC) checkGrpc(fields, complain);
  else if (query) checkGet(fields, query, complain);
  else if (dialect.protocol === Protocol.CONNECT) checkVersion(fields, CONNECT_VERSION_HEADER, "1", complain);
}

function checkExpected(
  { fields, httpVersion, verb, socket }: RequestHead,
  declared: Declared,
  complain: Complain,
): void {
  const compare = (check: CheckId, what: string, actual: string | undefined, expected: string | undefined): void => {
    if (expected !== undefined && actual !== expected)
      complain(check, `${what} is ${quote(actual)}, not ${quote(expected)}`);
  };
  const checked = (name: string, meaning: string | undefined): string | undefined => {
    if (meaning === undefined) complain("request-expectations", `${name} is ${quote(firstValue(fields, name))}`);
    return meaning;
  };
  const oneOf = (name: string, ...values: string[]): string | undefined => {
    const value = firstValue(fields, name) ?? "";
    return checked(name, values.includes(value) ? value : undefined);
  };
  const numbered = (name: string, meanings: readonly (string | undefined)[]): string | undefined => {
    const value = firstValue(fields, name) ?? "";
    return checked(name, /^[1-9]$/.test(value) ? meanings[Number(value)] : undefined);
  };
  const { type, query, compression } = declared;
  // The codec is everything after the prefix, so parameters count as part of it.
  const parameters = query ? "" : (/;.*/.exec(firstValue(fields, "content-type") ?? "")?.[0] ?? "");
  const protocol = type && PROTOCOL_NAMES[type.dialect.protocol];
  const compressionCheck = query && compression === "identity" ? "connect-get-uncompressed" : "request-compression";
  const names = EXPECT_HEADERS;
  const expectedName = firstValue(fields, names.clientCert) ?? "";

  compare("request-http-version", "the HTTP version", String(httpVersion), oneOf(names.httpVersion, "1", "2", "3"));
  compare("request-method", "the HTTP method", verb, oneOf(names.httpMethod, "GET", "POST"));
  compare("request-protocol", "the protocol", protocol, numbered(names.protocol, PROTOCOL_NAMES));
  compare("request-codec", "the codec", type && type.codec + parameters, numbered(names.codec, CODEC_BY_NUMBER));
  compare(compressionCheck, "the compression", compression, numbered(names.compression, COMPRESSION_BY_NUMBER));
  compare("request-tls", "the use of TLS", String(socket instanceof TLSSocket), oneOf(names.tls, "true", "false"));
  compare("request-client-cert", "the name in the client certificate", clientName(socket), expectedName);
}

/** Reading a certificate is slow, and a connection has only the one. */
const clientNames = new WeakMap<Socket, string>();

function clientName(socket: Socket): string {
  if (!(socket instanceof TLSSocket)) return "";
  return clientNames.getOrInsertComputed(socket, () => String(socket.getPeerCertificate()?.subject?.CN ?? ""));
}

function checkSingle(fields: Fields, names: readonly string[], complain: Complain): void {
  for (const name of names) {
    const count = fields.get(name)?.length ?? 0;
    if (count > 1) complain("request-duplicate", `${name} occurs ${count} times`);
  }
}

function checkTimeout(dialect: Dialect, value: string | undefined, report: CallReport): void {
  if (value === undefined || dialect.parseTimeout(value) !== undefined) return;
  // connectconformance looks at the size of the number, and not at how it is written.
  const tidy = dialect.parseTimeout(value.replace(/^\+?0*(?=\d)/, "")) !== undefined;
  (tidy ? report.complainBeyondCompat : report.complain)(
    "timeout-syntax",
    `${dialect.timeoutHeader} is ${quote(value)}`,
  );
}

function checkGrpc(fields: Fields, complain: Complain): void {
  const te = fields.get("te")?.join(",");
  if (te !== "trailers") complain("grpc-te", `te is ${quote(te)}`);
  if (!firstValue(fields, "user-agent")) complain("grpc-user-agent", "the request has no user-agent");
}

function checkVersion(fields: Fields, name: string, version: string, complain: Complain): void {
  const value = fields.get(name)?.join(",");
  if (value === undefined) complain("connect-version-missing", `the request has no ${quote(name)}`);
  else if (value !== version) complain("connect-version-value", `${quote(name)} is ${quote(value)}`);
}

function checkGet(fields: Fields, query: Fields, complain: Complain): void {
  checkSingle(query, ["encoding", "compression"], complain);
  checkVersion(query, "connect", "v1", complain);
  if (fields.has("content-type")) complain("connect-get-body", "a GET request has a content type");
  const order = [...query.keys()].filter((name) => QUERY_ORDER.includes(name));
  if (order.join() !== QUERY_ORDER.filter((name) => query.has(name)).join()) {
    complain("connect-get-order", `the parameters come in the order ${order.join(", ")}`);
  }
  const message = firstValue(query, "message") ?? "";
  if (isBase64Query(query) ? !/^[\w-]*={0,2}$/.test(message) : !isUtf8(Buffer.from(message, "latin1"))) {
    complain(
      "connect-get-base64",
      `the message is ${isBase64Query(query) ? "not URL-safe base64" : "binary, but not base64"}`,
    );
  }
}
