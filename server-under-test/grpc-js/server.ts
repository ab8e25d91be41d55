import { promisify } from "node:util";
import { Server, ServerCredentials } from "@grpc/grpc-js";
import { Protocol } from "../../runner/gen/connectrpc/conformance/v1/config_pb.js";
import type { ServerCompatRequest } from "../../runner/gen/connectrpc/conformance/v1/server_compat_pb.js";
import type { JournalSink } from "../../runner/program/server-program.js";
import { type Address, LOOPBACK, type TlsFiles, tlsFiles } from "../shared/typescript/listen.js";
import { addConformanceService } from "./service.js";

export async function listenWithGrpcJs(
  request: ServerCompatRequest,
  journal: JournalSink | undefined,
): Promise<Address> {
  const server = new Server({ "grpc.max_receive_message_length": request.messageReceiveLimit || -1 });
  // connectconformance's second gRPC-Web server does this, and some clients fail on it.
  addConformanceService(server, journal, request.protocol === Protocol.GRPC_WEB);
  const tls = tlsFiles(request);
  const port = await promisify(server.bindAsync).call(server, `${LOOPBACK}:0`, credentials(tls));
  return { host: LOOPBACK, port, pemCert: tls?.cert };
}

function credentials(tls: TlsFiles | undefined): ServerCredentials {
  if (!tls) return ServerCredentials.createInsecure();
  return ServerCredentials.createSsl(tls.ca ?? null, [{ cert_chain: tls.cert, private_key: tls.key }], tls.requestCert);
}
