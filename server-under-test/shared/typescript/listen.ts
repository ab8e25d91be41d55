import { once } from "node:events";
import type { AddressInfo, Server } from "node:net";
import type { ServerCompatRequest } from "../../../runner/gen/connectrpc/conformance/v1/server_compat_pb.js";

export const LOOPBACK = "127.0.0.1";

/** The fields of `ServerCompatResponse`. */
export type Address = { host: string; port: number; pemCert?: Uint8Array };

/** Named as Node's TLS servers name them. */
export interface TlsFiles {
  cert: Buffer;
  key: Buffer;
  ca: Buffer | undefined;
  requestCert: boolean;
}

export function tlsFiles({ useTls, serverCreds, clientTlsCert }: ServerCompatRequest): TlsFiles | undefined {
  if (!useTls) return undefined;
  if (!serverCreds) throw new Error("TLS was asked for without server_creds");
  const requestCert = clientTlsCert.length > 0;
  const ca = requestCert ? Buffer.from(clientTlsCert) : undefined;
  return { cert: Buffer.from(serverCreds.cert), key: Buffer.from(serverCreds.key), ca, requestCert };
}

/** Starts `server` on a free port, and says which. */
export async function listenOnLoopback(server: Server): Promise<Address> {
  await once(server.listen(0, LOOPBACK), "listening");
  return { host: LOOPBACK, port: (server.address() as AddressInfo).port };
}
