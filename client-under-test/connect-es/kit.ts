// `rpc-parity/kit`: what a client or server program in TypeScript imports.

export { conformanceRegistry } from "../../runner/contract/registry.js";
export * from "../../runner/gen/connectrpc/conformance/v1/client_compat_pb.js";
export * from "../../runner/gen/connectrpc/conformance/v1/config_pb.js";
export * from "../../runner/gen/connectrpc/conformance/v1/server_compat_pb.js";
export * from "../../runner/gen/connectrpc/conformance/v1/service_pb.js";
export * from "../../runner/gen/rpcparity/v1/journal_pb.js";
export { type Invoke, runClientProgram } from "../../runner/program/client-program.js";
export { type JournalSink, type Listen, runServerProgram } from "../../runner/program/server-program.js";
export { type ConnectEsServerOptions, conformanceRoutes } from "../../server-under-test/connect-es/routes.js";
export { connectEsServer } from "../../server-under-test/connect-es/server.js";
export { type ConnectEsClientOptions, connectEsClient } from "./client.js";
