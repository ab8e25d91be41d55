import type { EventEmitter } from "node:events";
import { Readable, Writable } from "node:stream";
import type { DescMethod, Message } from "@bufbuild/protobuf";
import type { Call, Client, Metadata, requestCallback, StatusObject } from "@grpc/grpc-js";
import type { ClientCompatRequest } from "../../runner/gen/connectrpc/conformance/v1/client_compat_pb.js";
import {
  fromMetadata,
  methodDefinition,
  toMetadata,
} from "../../server-under-test/shared/typescript/grpc-js-messages.js";
import { STATUS_DETAILS_KEY } from "../../server-under-test/shared/typescript/header-list.js";
import type { ClientCall, Outcome, Reply } from "../shared/typescript/call-sequence.js";
import { describeGrpcFailure } from "../shared/typescript/grpc-failure.js";

export function startCall(
  request: ClientCompatRequest,
  client: Client,
  method: DescMethod,
  only: Message | undefined,
): ClientCall {
  const outcome: Outcome = {};
  const single: Reply[] = [];
  const noteFailure = ({ code, details, metadata }: StatusObject): void => {
    outcome.error = describeGrpcFailure(code, details, metadata.get(STATUS_DETAILS_KEY)[0]);
  };
  const call: EventEmitter & Pick<Call, "cancel"> = invoke(request, client, method, only, (error, reply) => {
    if (error) noteFailure(error);
    else if (reply) single.push(reply);
  });
  call.on("metadata", (headers: Metadata) => {
    outcome.responseHeaders = fromMetadata(headers);
  });
  // An error without metadata is Node's own, about a write after the end.
  call.on("error", (error: StatusObject) => error.metadata && noteFailure(error));
  const ended = new Promise<false>((resolve) => {
    call.on("status", ({ metadata }: StatusObject) => {
      outcome.responseTrailers = fromMetadata(metadata);
      resolve(false);
    });
  });

  async function* replies(): AsyncGenerator<Reply> {
    try {
      if (call instanceof Readable) yield* call;
    } catch {
      // The `error` listener has it.
    }
    await ended;
    yield* single;
  }

  const upload = call instanceof Writable ? uploadTo(call, ended) : undefined;
  return { upload, replies: replies(), cancel: () => call.cancel(), outcome };
}

function invoke(
  { requestHeaders, timeoutMs }: ClientCompatRequest,
  client: Client,
  method: DescMethod,
  only: Message | undefined,
  onSingleReply: requestCallback<Reply>,
): Call {
  const { path, requestSerialize, responseDeserialize, responseStream } = methodDefinition(method);
  const target = [path, requestSerialize, responseDeserialize] as const;
  const settings = [toMetadata(requestHeaders), { deadline: Date.now() + (timeoutMs ?? Infinity) }] as const;
  if (responseStream) {
    return only
      ? client.makeServerStreamRequest(...target, only, ...settings)
      : client.makeBidiStreamRequest(...target, ...settings);
  }
  return only
    ? client.makeUnaryRequest(...target, only, ...settings, onSingleReply)
    : client.makeClientStreamRequest(...target, ...settings, onSingleReply);
}

function uploadTo(call: Writable, ended: Promise<false>): ClientCall["upload"] {
  return {
    // A write on a call that has ended may never call back.
    send: (message) =>
      Promise.race([ended, new Promise<boolean>((done) => call.write(message, (error) => done(!error)))]),
    close: () => call.end(),
  };
}
