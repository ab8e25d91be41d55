import { runServerProgram } from "../../runner/kit/index.js";
import { listenReference } from "../../runner/reference/server/index.js";

await runServerProgram(listenReference);
