import { OWN_CONNECTION_HEADER, SERVER_RECEIVE_LIMIT, SERVER_SCRIPT_HEADER } from "../../contract/constants.js";
import { Code, HTTPVersion } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import type { Invoke } from "../../program/client-program.js";
import { CallFailure } from "../../wire/status.js";
import { awaitTurn } from "./admission.js";
import { Call } from "./call.js";
import { openHttp1 } from "./http1.js";
import { openHttp2 } from "./http2.js";
import { originOf } from "./origin.js";
import { planRequest, type RequestPlan } from "./plan.js";

/** The reference client. Its calls share connections, none of which keeps the process alive once idle. */
export const invokeReference: Invoke = async (request) => {
  const open = request.httpVersion === HTTPVersion.HTTP_VERSION_2 ? openHttp2 : openHttp1;
  await awaitTurn();
  try {
    const plan = await planRequest(request);
    const origin = await originOf(request);
    const exchange = await open(origin, plan, needsOwnConnection(plan));
    const result = await new Call(plan, exchange).run();
    return exchange.stale ? await new Call(plan, await open(origin, plan, true)).run() : result;
  } catch (error) {
    if (!(error instanceof CallFailure)) throw error;
    if (error.code !== Code.UNAVAILABLE) throw new Error(error.message);
    return { error: { code: error.code, message: error.message }, numUnsentRequests: request.requestMessages.length };
  }
};

function needsOwnConnection({
  request: { clientScript, readStall, requestHeaders },
  fields,
  messages,
}: RequestPlan): boolean {
  const scripted = clientScript?.ownConnection || clientScript?.body?.cut || clientScript?.certificate;
  // Some servers lose the whole connection while refusing a message, which would fail other calls.
  const oversized = messages.some((message) => message.length > SERVER_RECEIVE_LIMIT);
  const marked = requestHeaders.some(({ name }) => name === OWN_CONNECTION_HEADER);
  return Boolean(marked || scripted || oversized || readStall || fields.has(SERVER_SCRIPT_HEADER));
}
