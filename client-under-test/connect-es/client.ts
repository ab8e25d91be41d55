import type { Interceptor } from "@connectrpc/connect";
import type { CommonTransportOptions, Compression as Compressor } from "@connectrpc/connect/protocol";
import { compressionBrotli, compressionGzip } from "@connectrpc/connect-node";
import { conformanceRegistry } from "../../runner/contract/registry.js";
import type { ClientCompatRequest } from "../../runner/gen/connectrpc/conformance/v1/client_compat_pb.js";
import { Codec, Compression } from "../../runner/gen/connectrpc/conformance/v1/config_pb.js";
import type { Invoke } from "../../runner/program/client-program.js";
import type { ConnectEsServerOptions } from "../../server-under-test/connect-es/routes.js";
import { callWithConnect } from "../shared/typescript/connect-call.js";
import { ConnectionPool } from "../shared/typescript/connection-pool.js";
import { callInProcess } from "./in-process.js";
import { networkTransport, openConnection } from "./network.js";

export interface ConnectEsClientOptions {
  interceptors?: Interceptor[];
  /** Hosts the handlers of in-process calls. Give it what `connectEsServer` gets. */
  server?: ConnectEsServerOptions;
}

const COMPRESSORS: Partial<Record<Compression, Compressor[]>> = {
  [Compression.UNSPECIFIED]: [],
  [Compression.IDENTITY]: [],
  [Compression.GZIP]: [compressionGzip],
  [Compression.BR]: [compressionBrotli],
};

/** A connect-es client, for `runClientProgram`. */
export function connectEsClient({ interceptors = [], server = {} }: ConnectEsClientOptions = {}): Invoke {
  const connections = new ConnectionPool(openConnection, (request) => request.httpVersion);
  return async (request) => {
    const options = { ...transportOptions(request), interceptors };
    if (request.inProcess) return callInProcess(request, options, server);
    return connections.use(request, (connection) =>
      callWithConnect(request, networkTransport(request, connection, options)),
    );
  };
}

function transportOptions(request: ClientCompatRequest): Partial<CommonTransportOptions> {
  const compressors = COMPRESSORS[request.compression];
  if (!compressors) throw new Error(`connect-es has no ${Compression[request.compression]} compression`);
  return {
    useBinaryFormat: request.codec !== Codec.JSON,
    jsonOptions: { registry: conformanceRegistry },
    useHttpGet: request.useGetHttpMethod,
    acceptCompression: compressors,
    sendCompression: compressors[0] ?? null,
    // A unary request declares its compression only if it is longer than this, and an empty one has to.
    compressMinBytes: -1,
    ...(request.messageReceiveLimit > 0 && { readMaxBytes: request.messageReceiveLimit }),
  };
}
