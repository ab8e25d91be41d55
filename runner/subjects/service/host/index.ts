// The code that loads and calls a user's modules. It is built with the library and not into the command, so it runs
// on the user's own Connect, protobuf and OpenTelemetry. The command reaches it through load-host.ts alone.
export { builtInTransports } from "../observe/built-in-transports.js";
export { connectTo } from "../observe/network-client.js";
export { playScenario } from "../observe/play.js";
export { unrecorded } from "../observe/recorder.js";
export { collectInMemory, installTelemetry } from "../telemetry/in-memory.js";
export { makeCall } from "./call.js";
export { filesOfDescriptorSet, filesOfModule, importModule, schemaOf } from "./modules.js";
