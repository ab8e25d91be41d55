import { runServerProgram } from "../../runner/program/server-program.js";
import { listenWithGrpcJs } from "./server.js";

await runServerProgram(listenWithGrpcJs);
