// Serves ConformanceService as rpc-parity asks. Log to stderr: stdout carries the answers.
// To test another library, give `runServerProgram` a function of your own in place of `connectEsServer(...)`.
import type { Interceptor } from "@connectrpc/connect";
import { connectEsServer, runServerProgram } from "rpc-parity/kit";

const interceptors: Interceptor[] = [];

await runServerProgram(connectEsServer({ interceptors }));
