import { tuneForShortRun } from "../../runner/kit/engine.js";
import { runServerProgram } from "../../runner/kit/server-program.js";
import { listenWithGrpcJs } from "./server.js";

tuneForShortRun();
await runServerProgram(listenWithGrpcJs);
