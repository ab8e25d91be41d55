// connect-es making one call at a time, as the conformance client of its makers does.
import { connectEsClient } from "../../client-under-test/connect-es/client.js";
import { runClientProgram } from "../../runner/program/client-program.js";

const invoke = connectEsClient();
let turn: Promise<unknown> = Promise.resolve();

await runClientProgram((request) => {
  const result = turn.then(() => invoke(request));
  turn = result.catch(() => {});
  return result;
});
