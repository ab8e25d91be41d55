// What OpenTelemetry's instrumentations say differently about one call because of its transport.
import { CODE_NAMES } from "../../contract/codes.js";
import { canonical, type Json, type JsonObject } from "../../recording/json.js";
import { PROTOCOL_HEADERS, words } from "./transport-owned.js";

/** Attributes and labels that describe the transport, under their present and former names. */
const TRANSPORT_ATTRIBUTES: ReadonlySet<string> = new Set(
  words(`rpc.system rpc.system.name rpc.user_agent user_agent.original grpc.target
  server.address server.port client.address client.port
  network.protocol.name network.protocol.version network.transport network.type
  network.peer.address network.peer.port network.local.address network.local.port
  net.transport net.peer.name net.peer.ip net.peer.port net.host.name net.host.port net.sock.peer.addr net.sock.peer.port
  message-size-compressed message.compressed_size rpc.message.compressed_size`),
);

/** Beside one of these, a server is a database or a broker that the handler chose, and no part of the call's transport. */
const BACKENDS = ["db.system", "db.system.name", "messaging.system"];
const SERVER_NAMES = ["server.address", "server.port", "net.peer.name", "net.peer.port"];

const STATUS = "rpc.response.status_code";
/** Connect's name is set only for an error, so under these names a success is the same as no code. */
const PROTOCOL_STATUSES = ["rpc.grpc.status_code", "rpc.grpc_web.status_code", "rpc.connect_rpc.error_code"];
const STATUSES = [STATUS, "rpc.status_code", ...PROTOCOL_STATUSES];

const METADATA = /^rpc\.(?:(?:grpc|grpc_web|connect_rpc)\.)?((?:request|response)\.metadata\.(.+))$/;

/** As gRPC spells them, by number. */
const CODES = CODE_NAMES.map((name) => name.replace("canceled", "cancelled").toUpperCase());
const CODE_OF_SPELLING = new Map(CODES.map((code) => [letters(code), code]));

/**
 * transport-attributes: leaves out what describes the transport, and what the user's normalisers drop. A status code and
 * captured metadata get one name, and the code gRPC's spelling, whichever protocol carried them.
 */
export function comparableAttributes(attributes: JsonObject, dropped: string[]): JsonObject {
  const unwanted = new Set(dropped.map(commonName));
  const ofBackend = BACKENDS.some((name) => Object.hasOwn(attributes, name));
  const values = new Map<string, Set<string>>();
  for (const [written, given] of Object.entries(attributes)) {
    const [name, value] = [commonName(written), commonValue(written, given)];
    if (unwanted.has(name) || (PROTOCOL_STATUSES.includes(written) && value === "OK")) continue;
    if (describesTransport(name) && !(ofBackend && SERVER_NAMES.includes(name))) continue;
    values.getOrInsert(name, new Set()).add(canonical(value));
  }
  // An instrumentation may set the old name and the new. If they disagree, neither may hide the other.
  return Object.fromEntries([...values].map(([name, all]) => [name, oneOrAll(all)]));
}

function describesTransport(name: string): boolean {
  const header = METADATA.exec(name)?.[2];
  return header === undefined ? TRANSPORT_ATTRIBUTES.has(name) : PROTOCOL_HEADERS.has(header.replaceAll("_", "-"));
}

function commonName(name: string): string {
  return STATUSES.includes(name) ? STATUS : name.replace(METADATA, "rpc.$1");
}

function commonValue(name: string, value: Json): Json {
  const isStatus = STATUSES.includes(name);
  if (isStatus && /^\d+$/.test(String(value))) return CODES[Number(value)] ?? value;
  if (typeof value !== "string" || !(isStatus || name === "error.type")) return value;
  return CODE_OF_SPELLING.get(letters(value)) ?? value;
}

/** `NOT_FOUND`, `not_found` and `NotFound` are one code, and so are gRPC's `CANCELLED` and Connect's `canceled`. */
function letters(code: string): string {
  return code.replaceAll("_", "").toLowerCase().replace("cancelled", "canceled");
}

function oneOrAll(texts: Set<string>): Json {
  const all = [...texts].sort().map((text): Json => JSON.parse(text));
  return all.length === 1 ? (all[0] as Json) : all;
}
