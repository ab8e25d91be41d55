import { runClientProgram } from "../../runner/program/client-program.js";
import { invokeReference } from "../../runner/reference/client/index.js";

await runClientProgram(invokeReference);
