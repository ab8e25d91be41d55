// A call through a connect-es client, on any of its transports: Node's, a browser's or the in-process one.
import type { DescMethod, Message } from "@bufbuild/protobuf";
import { type CallOptions, ConnectError, createClient, type Transport } from "@connectrpc/connect";
import { createWritableIterable } from "@connectrpc/connect/protocol";
import type { ClientCompatRequest } from "../../../runner/gen/connectrpc/conformance/v1/client_compat_pb.js";
import { appendHeaderList, toHeaderList } from "../../../server-under-test/shared/typescript/header-list.js";
import { type CallResult, type ClientCall, type Outcome, playCall, type Reply } from "./call-sequence.js";

type ClientMethod = (
  input: Message | AsyncIterable<Message>,
  options: CallOptions,
) => Promise<Reply> | AsyncIterable<Reply>;

export function callWithConnect(request: ClientCompatRequest, transport: Transport): Promise<CallResult> {
  return playCall(request, (method, only) => startCall(request, clientMethod(method, transport), only));
}

function clientMethod(method: DescMethod, transport: Transport): ClientMethod {
  return createClient(method.parent, transport)[method.localName] as unknown as ClientMethod;
}

function startCall(request: ClientCompatRequest, invoke: ClientMethod, only: Message | undefined): ClientCall {
  const controller = new AbortController();
  const outcome: Outcome = {};
  const options: CallOptions = {
    headers: appendHeaderList(new Headers(), request.requestHeaders),
    timeoutMs: request.timeoutMs,
    signal: controller.signal,
    onHeader: (headers) => {
      outcome.responseHeaders = toHeaderList(headers);
    },
    onTrailer: (trailers) => {
      outcome.responseTrailers = toHeaderList(trailers);
    },
  };
  const cancel = (): void => controller.abort();
  if (only) return { replies: readReplies(invoke(only, options), outcome), cancel, outcome };

  const requests = createWritableIterable<Message>();
  const send = (message: Message): Promise<boolean> =>
    requests.write(message).then(
      () => true,
      () => false,
    );
  const replies = readReplies(invoke(requests, options), outcome);
  return { upload: { send, close: () => requests.close() }, replies, cancel, outcome };
}

async function* readReplies(response: ReturnType<ClientMethod>, outcome: Outcome): AsyncGenerator<Reply> {
  try {
    if (response instanceof Promise) yield await response;
    else yield* response;
  } catch (reason) {
    Object.assign(outcome, describeFailure(ConnectError.from(reason)));
  }
}

function describeFailure({ code, rawMessage, details, metadata }: ConnectError): Outcome {
  const packed = details.flatMap((detail) =>
    "type" in detail ? { typeUrl: `type.googleapis.com/${detail.type}`, value: detail.value } : [],
  );
  return {
    error: { code: code as number, message: rawMessage, details: packed },
    responseTrailers: toHeaderList(metadata),
  };
}
