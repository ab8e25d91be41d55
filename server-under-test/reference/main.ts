import { tuneForShortRun } from "../../runner/kit/engine.js";
import { runServerProgram } from "../../runner/kit/index.js";
import { listenReference } from "../../runner/reference/server/index.js";

tuneForShortRun();
await runServerProgram(listenReference);
