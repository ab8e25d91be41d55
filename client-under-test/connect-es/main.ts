import { runClientProgram } from "../../runner/program/client-program.js";
import { connectEsClient } from "./client.js";

await runClientProgram(connectEsClient());
