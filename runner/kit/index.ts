// `rpc-parity/kit`: what a client or server program in TypeScript imports.
export { type ConnectEsClientOptions, connectEsClient } from "../../client-under-test/connect-es/client.js";
export { type ConnectEsServerOptions, conformanceRoutes } from "../../server-under-test/connect-es/routes.js";
export { connectEsServer } from "../../server-under-test/connect-es/server.js";
export { conformanceRegistry } from "../contract/registry.js";
export * from "../gen/connectrpc/conformance/v1/client_compat_pb.js";
export * from "../gen/connectrpc/conformance/v1/config_pb.js";
export * from "../gen/connectrpc/conformance/v1/server_compat_pb.js";
export * from "../gen/connectrpc/conformance/v1/service_pb.js";
export * from "../gen/rpcparity/v1/journal_pb.js";
export { type Invoke, runClientProgram } from "./client-program.js";
export { type JournalSink, type Listen, runServerProgram } from "./server-program.js";
