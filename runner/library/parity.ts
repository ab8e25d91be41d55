// `rpc-parity/parity`: parity for a connect-es service, in any test runner.
export type { Difference, Finding, Verdict } from "../judge/findings/finding.js";
export type { UserNormaliser } from "../recording/records.js";
export { type BuiltInTransportName, builtInTransports } from "../subjects/service/observe/built-in-transports.js";
export { journalInterceptor } from "../subjects/service/observe/journal.js";
export type { Service, TransportFactory, TransportSession } from "../subjects/service/observe/transport-factory.js";
export { assertParity, checkParity } from "./check-parity.js";
export type { ParityOptions, ScenarioArguments } from "./parity-options.js";
export type { ParityResult } from "./parity-result.js";
