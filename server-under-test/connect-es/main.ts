import { runServerProgram } from "../../runner/program/server-program.js";
import { connectEsServer } from "./server.js";

await runServerProgram(connectEsServer());
