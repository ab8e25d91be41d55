// Makes one call, of any stream type, to a method that is known only at run time.
import { type DescMessage, type DescMethod, fromBinary, type Message, type Registry, toJson } from "@bufbuild/protobuf";
import { ConnectError, type Transport } from "@connectrpc/connect";
import type { Json } from "../../../recording/json.js";
import { snapshotError, snapshotMessage, snapshotMetadata } from "../observe/snapshot.js";
import type { Answer } from "../scenarios/expectations.js";

/** Names and bytes, since the command has another copy of protobuf. */
export interface CallSpec {
  service: string;
  method: string;
  requests: Uint8Array[];
  headers: Headers;
  timeoutMs?: number;
  cancelAfter?: number;
  signal: AbortSignal;
}

/** A call that fails is an answer too. */
export async function makeCall(transport: Transport, registry: Registry, spec: CallSpec): Promise<Answer> {
  const method = registry.getService(spec.service)?.methods.find(({ name }) => name === spec.method);
  if (!method) throw new Error(`the schema has no method ${spec.service}/${spec.method}`);
  const answer: Answer = { code: "ok", messages: [], metadata: [] };
  const cancel = new AbortController();
  const stop = (): void => cancel.abort();
  spec.signal.addEventListener("abort", stop);
  try {
    for await (const part of exchange(transport, method, { ...spec, signal: cancel.signal })) {
      if (part instanceof Headers) answer.metadata.push(...snapshotMetadata(part));
      else if (answer.messages.push(everyField(method.output, part, registry)) === spec.cancelAfter) stop();
    }
    return answer;
  } catch (reason) {
    // An error's metadata may hold the headers a second time.
    const earlier = new Set(answer.metadata.map((entry) => JSON.stringify(entry)));
    const bag = reason instanceof ConnectError ? snapshotMetadata(reason.metadata) : [];
    answer.metadata.push(...bag.filter((entry) => !earlier.has(JSON.stringify(entry))));
    const { code, message } = snapshotError(reason, registry);
    return { ...answer, code, errorMessage: message };
  } finally {
    spec.signal.removeEventListener("abort", stop);
  }
}

async function* exchange(transport: Transport, method: DescMethod, spec: CallSpec): AsyncIterable<Headers | Message> {
  const { signal, timeoutMs, headers } = spec;
  const requests = spec.requests.map((bytes) => fromBinary(method.input, bytes));
  if (method.methodKind === "unary") {
    const unary = method as DescMethod & { methodKind: "unary" };
    const { header, message, trailer } = await transport.unary(unary, signal, timeoutMs, headers, requests[0] ?? {});
    yield* [header, message, trailer];
    return;
  }
  const streaming = method as DescMethod & { methodKind: "bidi_streaming" };
  const response = await transport.stream(streaming, signal, timeoutMs, headers, streamOf(requests));
  yield response.header;
  yield* response.message;
  yield response.trailer;
}

async function* streamOf(messages: Message[]): AsyncIterable<Message> {
  yield* messages;
}

function everyField(schema: DescMessage, message: Message, registry: Registry): Json {
  try {
    return toJson(schema, message, { registry, alwaysEmitImplicit: true });
  } catch {
    return snapshotMessage(schema, message, registry);
  }
}
