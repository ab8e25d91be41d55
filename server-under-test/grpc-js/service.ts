import type { EventEmitter } from "node:events";
import { create, type DescMethod, type Message } from "@bufbuild/protobuf";
import type {
  Metadata,
  Server,
  ServerDuplexStream,
  ServerReadableStream,
  ServerUnaryCall,
  ServerWritableStream,
  sendUnaryData,
} from "@grpc/grpc-js";
import {
  ConformanceService,
  ErrorSchema,
  type Error as Status,
} from "../../runner/gen/connectrpc/conformance/v1/service_pb.js";
import type { JournalSink } from "../../runner/program/server-program.js";
import { fromMetadata, methodDefinition, serialize, toMetadata } from "../shared/typescript/grpc-js-messages.js";
import { type HeaderList, STATUS_DETAILS_KEY } from "../shared/typescript/header-list.js";
import { type Input, playReplyStream, playSingleReply, type ServerCall } from "../shared/typescript/script-player.js";

type SingleReplyCall = ServerUnaryCall<Message, Message> | ServerReadableStream<Message, Message>;
type ReplyStreamCall = ServerWritableStream<Message, Message> | ServerDuplexStream<Message, Message>;

export function addConformanceService(server: Server, journal: JournalSink | undefined, foldsHeaders: boolean): void {
  const { methods, method } = ConformanceService;
  server.addService(Object.fromEntries(methods.map((one) => [one.localName, methodDefinition(one)])), {
    unary: singleReplyHandler(method.unary, journal),
    idempotentUnary: singleReplyHandler(method.idempotentUnary, journal),
    clientStream: singleReplyHandler(method.clientStream, journal),
    serverStream: replyStreamHandler(method.serverStream, journal, foldsHeaders),
    bidiStream: replyStreamHandler(method.bidiStream, journal, foldsHeaders),
  });
}

function singleReplyHandler(
  method: DescMethod,
  journal: JournalSink | undefined,
): (call: SingleReplyCall, respond: sendUnaryData<Message>) => void {
  return (call, respond) => {
    const served = new GrpcJsCall(method, call);
    playSingleReply(served, served.input, journal).then(
      (reply) => respond(null, create(method.output, reply), served.trailers),
      (error) => respond(error),
    );
  };
}

function replyStreamHandler(
  method: DescMethod,
  journal: JournalSink | undefined,
  foldsHeaders: boolean,
): (call: ReplyStreamCall) => void {
  return async (call) => {
    const served = new GrpcJsCall(method, call, foldsHeaders);
    try {
      for await (const reply of playReplyStream(served, served.input, journal)) {
        if (!call.write(create(method.output, reply))) await writable(call);
        if (call.destroyed) return;
      }
      call.end(served.trailers);
    } catch (error) {
      call.emit("error", error);
    }
  };
}

/** Resolves once `call` takes more, or never will. */
async function writable(call: ReplyStreamCall): Promise<void> {
  if (call.destroyed) return;
  await new Promise<void>((resolve) => {
    const done = (): void => {
      call.off("drain", done).off("close", done);
      resolve();
    };
    call.on("drain", done).on("close", done);
  });
}

class GrpcJsCall implements ServerCall {
  readonly requestSchema: ServerCall["requestSchema"];
  readonly requestHeaders: HeaderList;
  readonly timeoutMs: bigint | undefined;
  readonly input: Input<Message>;
  trailers: Metadata | undefined;

  constructor(
    method: DescMethod,
    private readonly call: SingleReplyCall | ReplyStreamCall,
    readonly foldsHeaders: boolean = false,
  ) {
    const remainingMs = Number(call.getDeadline()) - Date.now();
    this.requestSchema = method.input;
    this.requestHeaders = fromMetadata(call.metadata);
    this.timeoutMs = Number.isFinite(remainingMs) ? BigInt(remainingMs) : undefined;
    // The default iterator would destroy the reply side along with the request side.
    this.input = "request" in call ? call.request : call.iterator({ destroyOnReturn: false });
  }

  onCancel(listener: () => void): void {
    if (this.call.cancelled) listener();
    else (this.call as EventEmitter).once("cancelled", listener);
  }

  setHeaders(headers: HeaderList): void {
    this.call.sendMetadata(toMetadata(headers));
  }

  setTrailers(trailers: HeaderList): void {
    this.trailers = toMetadata(trailers);
  }

  toError(status: Status, trailers: HeaderList): Error {
    const metadata = toMetadata(trailers);
    if (status.details.length > 0) metadata.set(STATUS_DETAILS_KEY, serialize(ErrorSchema, status));
    return Object.assign(new Error(status.message), { code: status.code, metadata });
  }
}
