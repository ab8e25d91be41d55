// A transport such as a framework might write: it calls the handlers directly, and serialises nothing.
import { create } from "@bufbuild/protobuf";
import { ConnectError, createContextValues, createHandlerContext } from "@connectrpc/connect";
import { journalInterceptor } from "../../runner/library/parity.js";

/** With `careful`, it copies messages and hides unknown errors, as a wire does. */
export function objectTransport({ careful }) {
  const pass = (desc, message) => (careful ? structuredClone(create(desc, message)) : create(desc, message));
  const fail = (reason) => {
    throw careful && !(reason instanceof ConnectError) ? new ConnectError("internal error", 13) : reason;
  };
  async function* passAll(desc, messages) {
    for await (const message of messages) yield pass(desc, message);
  }

  return ({ routes, interceptors = [] }) => {
    const handlers = {};
    routes({ service: (_, implementation) => Object.assign(handlers, implementation) });

    const invoke = async (request) => {
      const { method, stream, signal, header: requestHeader, contextValues } = request;
      const context = createHandlerContext({ method, requestHeader, requestSignal: signal, contextValues });
      const input = stream ? (await request.message[Symbol.asyncIterator]().next()).value : request.message;
      const output = await handlers[method.localName](input, context);
      const message = stream ? passAll(method.output, output) : pass(method.output, output);
      return { ...request, message, header: context.responseHeader, trailer: context.responseTrailer };
    };
    const chain = [...interceptors, journalInterceptor].reduceRight((next, wrap) => wrap(next), invoke);
    const call = (stream) => (method, signal, _timeoutMs, header, input) => {
      const message = stream ? passAll(method.input, input) : pass(method.input, input);
      const common = { service: method.parent, header: new Headers(header), contextValues: createContextValues() };
      return chain({ ...common, method, stream, signal, message }).catch(fail);
    };
    return { transport: { unary: call(false), stream: call(true) } };
  };
}
