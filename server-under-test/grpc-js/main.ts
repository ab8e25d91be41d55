import { runServerProgram } from "../../runner/kit/server-program.js";
import { listenWithGrpcJs } from "./server.js";

await runServerProgram(listenWithGrpcJs);
