import { runClientProgram } from "../../runner/kit/client-program.js";
import { connectEsClient } from "./client.js";

await runClientProgram(connectEsClient());
