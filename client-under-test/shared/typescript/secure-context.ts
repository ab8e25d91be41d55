import { createSecureContext, type SecureContext } from "node:tls";
import type { ClientCompatRequest } from "../../../runner/gen/connectrpc/conformance/v1/client_compat_pb.js";

/** Trusts the server's certificate alone, and presents the client's if there is one. */
export function secureContext({ serverTlsCert, clientTlsCreds }: ClientCompatRequest): SecureContext {
  const identity = clientTlsCreds && { cert: Buffer.from(clientTlsCreds.cert), key: Buffer.from(clientTlsCreds.key) };
  return createSecureContext({ ca: Buffer.from(serverTlsCert), ...identity });
}
