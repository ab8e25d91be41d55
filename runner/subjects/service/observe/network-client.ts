import * as http from "node:http";
import * as https from "node:https";
import type { SecureContextOptions } from "node:tls";
import {
  createConnectTransport,
  createGrpcTransport,
  createGrpcWebTransport,
  Http2SessionManager,
} from "@connectrpc/connect-node";
import type { Service, TransportSession } from "./transport-factory.js";

export const NETWORK_TRANSPORTS = {
  "connect-h1": { create: createConnectTransport, httpVersion: "1.1" },
  "connect-h2": { create: createConnectTransport, httpVersion: "2" },
  "grpc-h2": { create: createGrpcTransport, httpVersion: "2" },
  "grpc-web-h1": { create: createGrpcWebTransport, httpVersion: "1.1" },
  "grpc-web-h2": { create: createGrpcWebTransport, httpVersion: "2" },
} as const;

export type NetworkTransportName = keyof typeof NETWORK_TRANSPORTS;

interface ClientOptions extends Pick<Service, "clientInterceptors" | "transportOptions"> {
  tls?: SecureContextOptions;
}

/** A client, on connections of its own, for a server that runs elsewhere and keeps no journal. */
export function connectTo(name: NetworkTransportName, baseUrl: string, options: ClientOptions = {}): TransportSession {
  const { create, httpVersion } = NETWORK_TRANSPORTS[name];
  const common = { ...options.transportOptions, baseUrl, interceptors: options.clientInterceptors };
  if (httpVersion === "2") {
    const sessionManager = new Http2SessionManager(baseUrl, undefined, options.tls);
    const transport = create({ ...common, httpVersion, sessionManager });
    return { transport, journal: false, close: () => sessionManager.abort() };
  }
  const { Agent } = new URL(baseUrl).protocol === "https:" ? https : http;
  // An idle connection is dropped before a server is likely to drop it, which could be just as it is used again.
  const agent = new Agent({ ...options.tls, keepAlive: true, timeout: 1500 });
  const transport = create({ ...common, httpVersion, nodeOptions: { agent } });
  return { transport, journal: false, bidi: false, close: () => agent.destroy() };
}
