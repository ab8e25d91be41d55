import http from "node:http";
import https from "node:https";
import type { Transport } from "@connectrpc/connect";
import type { CommonTransportOptions } from "@connectrpc/connect/protocol";
import {
  createConnectTransport,
  createGrpcTransport,
  createGrpcWebTransport,
  Http2SessionManager,
} from "@connectrpc/connect-node";
import type { ClientCompatRequest } from "../../runner/gen/connectrpc/conformance/v1/client_compat_pb.js";
import { HTTPVersion, Protocol } from "../../runner/gen/connectrpc/conformance/v1/config_pb.js";
import { secureContext } from "../shared/typescript/secure-context.js";
import { baseUrl, usesTls } from "../shared/typescript/server-address.js";

interface Connection {
  options:
    | { httpVersion: "1.1"; nodeOptions: { agent: http.Agent } }
    | { httpVersion: "2"; sessionManager: Http2SessionManager };
  close(): void;
}

/** As in Node's global agent, which connect-es would use otherwise. */
const AGENT_OPTIONS: http.AgentOptions = { keepAlive: true, scheduling: "lifo", timeout: 5000 };

export function openConnection(request: ClientCompatRequest): Connection {
  const tls = usesTls(request) ? { secureContext: secureContext(request) } : undefined;
  if (request.httpVersion === HTTPVersion.HTTP_VERSION_2) {
    const sessionManager = new Http2SessionManager(baseUrl(request), undefined, tls);
    return { options: { httpVersion: "2", sessionManager }, close: () => sessionManager.abort() };
  }
  const agent = tls ? new https.Agent({ ...AGENT_OPTIONS, ...tls }) : new http.Agent(AGENT_OPTIONS);
  return { options: { httpVersion: "1.1", nodeOptions: { agent } }, close: () => agent.destroy() };
}

export function networkTransport(
  request: ClientCompatRequest,
  connection: Connection,
  common: Partial<CommonTransportOptions>,
): Transport {
  const sendCompression = common.sendCompression ?? undefined;
  const options = { ...common, sendCompression, ...connection.options, baseUrl: baseUrl(request) };
  if (request.protocol === Protocol.CONNECT) return createConnectTransport(options);
  if (request.protocol === Protocol.GRPC_WEB) return createGrpcWebTransport(options);
  if (options.httpVersion !== "2") throw new Error("gRPC needs HTTP/2");
  return createGrpcTransport(options);
}
