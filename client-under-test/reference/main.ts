import { tuneForShortRun } from "../../runner/kit/engine.js";
import { runClientProgram } from "../../runner/kit/index.js";
import { invokeReference } from "../../runner/reference/client/index.js";

tuneForShortRun();
await runClientProgram(invokeReference);
