// The methods of ConformanceService. The first request of a call holds the script for its response.
import { create, toBinary } from "@bufbuild/protobuf";
import type { Any } from "@bufbuild/protobuf/wkt";
import { REPEAT_HEADER } from "../../contract/constants.js";
import { givesOneReply, takesOneRequest } from "../../contract/methods.js";
import { Code } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import {
  type BidiStreamRequest,
  type ConformancePayload_RequestInfo as RequestInfo,
  ConformancePayload_RequestInfoSchema as RequestInfoSchema,
  type Error as ScriptedError,
  type StreamResponseDefinition,
  type UnaryRequest,
  type UnaryResponseDefinition,
} from "../../gen/connectrpc/conformance/v1/service_pb.js";
import { packBytes } from "../../wire/any.js";
import { fieldsOfList, firstValue, listOfFields } from "../../wire/fields.js";
import { CallFailure } from "../../wire/status.js";
import type { Received, ServerCall } from "./call.js";

/** Runs a call to its end. Throws CallFailure with any status but OK. */
export async function handle(call: ServerCall): Promise<void> {
  const { method, journal, responder } = call.context;
  const streamed = !takesOneRequest(method);
  journal.handlerSkipped = !streamed;
  const first = await (streamed ? call.read() : call.readOnly());
  if (method.name === "Unimplemented") throw new CallFailure(Code.UNIMPLEMENTED, `${method.name} is not implemented`);

  const request = first?.message as UnaryRequest | BidiStreamRequest | undefined;
  const definition = request?.responseDefinition;
  const raw = method.name === "IdempotentUnary" ? undefined : definition?.rawResponse;
  const fullDuplex = !raw && (request as BidiStreamRequest | undefined)?.fullDuplex;
  journal.handlerSkipped = raw !== undefined;
  if (!raw) {
    fieldsOfList(definition?.responseHeaders ?? [], responder.headers);
    fieldsOfList(definition?.responseTrailers ?? [], responder.trailers);
  }
  if (streamed && first && !fullDuplex) while (await call.read());

  if (raw) await responder.sendRaw(raw);
  else if (givesOneReply(method)) await replyOnce(call, definition as UnaryResponseDefinition | undefined);
  else await replyStream(call, definition as StreamResponseDefinition | undefined, fullDuplex ? first : undefined);
}

async function replyOnce(call: ServerCall, definition: UnaryResponseDefinition | undefined): Promise<void> {
  const response = definition?.response;
  await call.pause(definition?.responseDelayMs ?? 0);
  if (response?.case === "error") throw scriptedFailure(response.value, requestInfo(call));
  await call.send({ data: response?.value, requestInfo: requestInfo(call) });
}

/** `first` is the first request of a full-duplex call, in which each reply waits for a request of its own. */
async function replyStream(
  call: ServerCall,
  definition: StreamResponseDefinition | undefined,
  first: Received | undefined,
): Promise<void> {
  const { responseData = [], responseDelayMs = 0, error } = definition ?? {};
  const total = responseData.length * repeatCount(call);
  if (total > 0) await call.context.responder.sendHeaders();
  let pending = first;
  for (let index = 0; index < total; index++) {
    await call.pause(responseDelayMs);
    const info = index === 0 ? requestInfo(call) : pending && { requests: [pending.packed] };
    await call.send({ data: responseData[index % responseData.length], requestInfo: info });
    if (pending) {
      call.throwIfStopped();
      pending = await call.read();
    }
  }
  if (error) throw scriptedFailure(error, total === 0 ? requestInfo(call) : undefined);
}

function repeatCount({ context }: ServerCall): number {
  const value = firstValue(context.exchange.request.fields, REPEAT_HEADER);
  if (value === undefined || context.method.methodKind !== "server_streaming") return 1;
  if (!/^\d{1,10}$/.test(value)) throw new CallFailure(Code.INVALID_ARGUMENT, `${REPEAT_HEADER} is not a count`);
  return Number(value);
}

function requestInfo({ context: { exchange, journal, query } }: ServerCall): RequestInfo {
  return create(RequestInfoSchema, {
    requestHeaders: listOfFields(exchange.request.fields),
    timeoutMs: journal.timeoutMs,
    requests: journal.requests,
    connectGetInfo: query && { queryParams: listOfFields(query) },
  });
}

function scriptedFailure({ code, message = "", details }: ScriptedError, info: RequestInfo | undefined): CallFailure {
  const added: Any[] = info ? [packBytes(RequestInfoSchema.typeName, toBinary(RequestInfoSchema, info))] : [];
  return new CallFailure(code || Code.UNKNOWN, message, [...details, ...added]);
}
