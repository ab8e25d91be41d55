// `rpc-parity/parity`: parity for a connect-es service, in any test runner.
export type { Difference, Finding, Verdict } from "../judge/finding.js";
export { type BuiltInTransportName, builtInTransports } from "../observe/built-in-transports.js";
export { journalInterceptor } from "../observe/journal.js";
export type { Service, TransportFactory, TransportSession } from "../observe/session.js";
export type { UserNormaliser } from "../recording/records.js";
export { assertParity, checkParity, type ParityResult } from "./check-parity.js";
export type { ParityOptions, ScenarioArguments } from "./parity-options.js";
