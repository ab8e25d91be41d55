import { createSecureContext, type SecureContext } from "node:tls";
import type { Credentials } from "../../contract/certificates.js";
import type { ClientCompatRequest } from "../../gen/connectrpc/conformance/v1/client_compat_pb.js";
import { ClientCertificate } from "../../gen/rpcparity/v1/wire_pb.js";
import { TLS_CURVES } from "../limits.js";

/** How long a connection with no call is kept. A server that shuts down gracefully waits for it. */
export const IDLE_MS = 2000;

/** Where a call goes, and as whom. Calls with the same key may share a connection. */
export interface Origin {
  readonly key: string;
  readonly host: string;
  readonly port: number;
  readonly authority: string;
  readonly secureContext: SecureContext | undefined;
}

/** By their PEM text. A command has a handful, and each takes milliseconds to make. */
const contexts = new Map<string, { id: number; context: SecureContext }>();
let wrongCredentials: Promise<Credentials> | undefined;

export async function originOf(request: ClientCompatRequest): Promise<Origin> {
  const { port, serverTlsCert } = request;
  const host = request.host || "127.0.0.1";
  const authority = `${host.includes(":") ? `[${host}]` : host}:${port}`;
  const tls = serverTlsCert.length > 0 ? contextFor(serverTlsCert, await credentialsFor(request)) : undefined;
  return { key: tls ? `${authority}/${tls.id}` : authority, host, port, authority, secureContext: tls?.context };
}

function credentialsFor(request: ClientCompatRequest): Credentials | Promise<Credentials> | undefined {
  const choice = request.clientScript?.certificate;
  if (choice === ClientCertificate.NONE) return undefined;
  if (choice !== ClientCertificate.WRONG) return request.clientTlsCreds;
  wrongCredentials ??= import("../../contract/certificates.js").then((module) => module.makeCredentials("client"));
  return wrongCredentials;
}

function contextFor(trusted: Uint8Array, own: Credentials | undefined): { id: number; context: SecureContext } {
  const pem = (bytes: Uint8Array): string =>
    Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
  const [ca, cert] = [pem(trusted), own && pem(own.cert)];
  return contexts.getOrInsertComputed(ca + cert, () => ({
    id: contexts.size,
    context: createSecureContext({ ca, cert, key: own && pem(own.key), ecdhCurve: TLS_CURVES }),
  }));
}
