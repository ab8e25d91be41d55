import { runServerProgram } from "../../runner/kit/server-program.js";
import { connectEsServer } from "./server.js";

await runServerProgram(connectEsServer());
