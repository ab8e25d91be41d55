// `import "rpc-parity/telemetry"`, placed first, lets modules that create their instruments on load be compared.
import { installTelemetry } from "../subjects/service/telemetry/in-memory.js";

installTelemetry();
