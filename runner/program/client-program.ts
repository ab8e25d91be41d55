import { setImmediate as nextTurn } from "node:timers/promises";
import { create, type MessageInitShape } from "@bufbuild/protobuf";
import {
  type ClientCompatRequest,
  ClientCompatRequestSchema,
  type ClientCompatResponse,
  ClientCompatResponseSchema,
  type ClientResponseResultSchema,
} from "../gen/connectrpc/conformance/v1/client_compat_pb.js";
import { exitWhenWritten, readMessages, writeMessage } from "./stdio.js";

/** Makes one call and says what it saw. A failed call is a result; throw only if the call cannot be made. */
export type Invoke = (request: ClientCompatRequest) => Promise<MessageInitShape<typeof ClientResponseResultSchema>>;

/** A burst of requests waits in the pipe. Started all at once, the calls would spend their timeouts on each other. */
const STARTS_PER_TURN = 2;

/** Runs the process as a client program: makes each call as it arrives, and exits after the last. */
export async function runClientProgram(invoke: Invoke): Promise<void> {
  const open = new Set<Promise<void>>();
  let started = 0;
  for await (const request of readMessages(ClientCompatRequestSchema)) {
    const call = answer(request, invoke).then((response) => {
      writeMessage(ClientCompatResponseSchema, response);
      open.delete(call);
    });
    open.add(call);
    if (++started % STARTS_PER_TURN === 0) await nextTurn();
  }
  await Promise.all(open);
  exitWhenWritten();
}

async function answer(request: ClientCompatRequest, invoke: Invoke): Promise<ClientCompatResponse> {
  const { testName } = request;
  try {
    return create(ClientCompatResponseSchema, { testName, result: { case: "response", value: await invoke(request) } });
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    return create(ClientCompatResponseSchema, { testName, result: { case: "error", value: { message } } });
  }
}
