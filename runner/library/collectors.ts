// `rpc-parity/collectors`: apart from the rest, because its types need the optional OpenTelemetry packages.
export { type TelemetryCollectors, telemetryCollectors } from "../subjects/service/telemetry/in-memory.js";
