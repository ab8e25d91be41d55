// Makes each call that rpc-parity asks for, and reports what happened. Log to stderr: stdout carries the answers.
// To test another library, give `runClientProgram` a function of your own in place of `connectEsClient(...)`.
import type { Interceptor } from "@connectrpc/connect";
import { connectEsClient, runClientProgram } from "rpc-parity/kit";

const interceptors: Interceptor[] = [];

await runClientProgram(connectEsClient({ interceptors }));
