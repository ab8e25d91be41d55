import { isIP } from "node:net";
import { checkServerIdentity } from "node:tls";
import { Client, compressionAlgorithms, credentials } from "@grpc/grpc-js";
import type { ClientCompatRequest } from "../../runner/gen/connectrpc/conformance/v1/client_compat_pb.js";
import { Compression } from "../../runner/gen/connectrpc/conformance/v1/config_pb.js";
import { runClientProgram } from "../../runner/program/client-program.js";
import { playCall } from "../shared/typescript/call-sequence.js";
import { ConnectionPool } from "../shared/typescript/connection-pool.js";
import { secureContext } from "../shared/typescript/secure-context.js";
import { authority, usesTls } from "../shared/typescript/server-address.js";
import { startCall } from "./call.js";

const ALGORITHMS: Partial<Record<Compression, compressionAlgorithms>> = {
  [Compression.UNSPECIFIED]: compressionAlgorithms.identity,
  [Compression.IDENTITY]: compressionAlgorithms.identity,
  [Compression.GZIP]: compressionAlgorithms.gzip,
  [Compression.DEFLATE]: compressionAlgorithms.deflate,
};

function openClient(request: ClientCompatRequest): Client {
  const algorithm = ALGORITHMS[request.compression];
  if (algorithm === undefined) throw new Error(`grpc-js has no ${Compression[request.compression]} compression`);
  const security = usesTls(request)
    ? credentials.createFromSecureContext(secureContext(request), {
        checkServerIdentity: (_serverName, certificate) => checkServerIdentity(request.host, certificate),
      })
    : credentials.createInsecure();
  return new Client(authority(request), security, {
    "grpc.default_compression_algorithm": algorithm,
    "grpc.max_receive_message_length": request.messageReceiveLimit || -1,
    // Otherwise clients with equal options share one connection.
    "grpc.use_local_subchannel_pool": 1,
    // The call is for the server under test, whatever proxy the environment names.
    "grpc.enable_http_proxy": 0,
    // grpc-js would send an IP address as the TLS server name, which Node refuses: see docs/sdk-faults.md. The
    // certificate is still checked against the address, above.
    ...(isIP(request.host) && { "grpc.ssl_target_name_override": "localhost" }),
  });
}

const clients = new ConnectionPool(openClient, (request) => `${request.compression} ${request.messageReceiveLimit}`);

await runClientProgram((request) =>
  clients.use(request, (client) => playCall(request, (method, only) => startCall(request, client, method, only))),
);
