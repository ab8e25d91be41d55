// grpc-js has no gRPC-Web, so its server stands behind a front that translates.

import http from "node:http";
import http2 from "node:http2";
import { HTTPVersion } from "../../runner/gen/connectrpc/conformance/v1/config_pb.js";
import { runServerProgram } from "../../runner/program/server-program.js";
import { listenWithGrpcJs } from "../grpc-js/server.js";
import { listenOnLoopback } from "../shared/typescript/listen.js";
import { grpcWebFront } from "./front.js";

await runServerProgram(async (request, journal) => {
  const { host, port } = await listenWithGrpcJs(request, journal);
  const front = grpcWebFront(`http://${host}:${port}`);
  const isHttp2 = request.httpVersion === HTTPVersion.HTTP_VERSION_2;
  return listenOnLoopback(isHttp2 ? http2.createServer(front) : http.createServer(front));
});
