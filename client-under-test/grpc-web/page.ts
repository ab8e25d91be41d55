import { type DescMethod, fromBinary, type Message, toBinary } from "@bufbuild/protobuf";
import { type ClientReadableStream, GrpcWebClientBase, type Metadata, MethodDescriptor, MethodType } from "grpc-web";
import type { ClientCompatRequest } from "../../runner/gen/connectrpc/conformance/v1/client_compat_pb.js";
import { appendHeaderList } from "../../server-under-test/shared/typescript/header-list.js";
import { offerCalls } from "../shared/typescript/browser-page.js";
import { playCall, type Reply } from "../shared/typescript/call-sequence.js";
import { baseUrl } from "../shared/typescript/server-address.js";
import { GrpcWebCall, type ReplyListener } from "./call.js";

offerCalls((request, { format }) => {
  const client = new GrpcWebClientBase({ format, maxReceiveMessageSize: request.messageReceiveLimit });
  return playCall(request, (method, only) => {
    if (!only) throw new Error("grpc-web cannot send a stream of requests");
    return new GrpcWebCall((listener) => invoke(request, client, method, only, listener));
  });
});

function invoke(
  request: ClientCompatRequest,
  client: GrpcWebClientBase,
  method: DescMethod,
  message: Message,
  listener: ReplyListener,
): ClientReadableStream<Reply> {
  const descriptor = describe(method);
  const call = [baseUrl(request) + descriptor.getName(), message, requestMetadata(request), descriptor] as const;
  if (method.methodKind === "unary") {
    return client.rpcCall(...call, (error, reply) => {
      if (!error) listener.reply(reply);
      listener.end(error);
    });
  }
  return client
    .serverStreaming(...call)
    .on("data", (reply) => listener.reply(reply))
    .on("error", (error) => listener.end(error))
    .on("end", () => listener.end());
}

function describe({ parent, name, methodKind, input, output }: DescMethod): MethodDescriptor<Message, Reply> {
  // Generated code names its message classes here. The SDK never uses them, and protobuf-es has none.
  const messageClass = Object as unknown as new () => Message;
  return new MethodDescriptor(
    `/${parent.typeName}/${name}`,
    methodKind === "unary" ? MethodType.UNARY : MethodType.SERVER_STREAMING,
    messageClass,
    messageClass,
    (message: Message) => toBinary(input, message),
    (bytes: Uint8Array) => fromBinary(output, bytes),
  );
}

/** The SDK takes one text per name, and a deadline among them. */
function requestMetadata({ requestHeaders, timeoutMs }: ClientCompatRequest): Metadata {
  const metadata = Object.fromEntries(appendHeaderList(new Headers(), requestHeaders));
  return timeoutMs === undefined ? metadata : { ...metadata, deadline: String(Date.now() + timeoutMs) };
}
