import { runClientProgram } from "../../runner/kit/index.js";
import { invokeReference } from "../../runner/reference/client/index.js";

await runClientProgram(invokeReference);
