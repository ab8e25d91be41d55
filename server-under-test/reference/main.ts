import { runServerProgram } from "../../runner/program/server-program.js";
import { listenReference } from "../../runner/reference/server/index.js";

await runServerProgram(listenReference);
