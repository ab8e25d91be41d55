import { Code, ConnectError, type Interceptor } from "@connectrpc/connect";
import { type Context, context, metrics, propagation, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";

type Next = Parameters<Interceptor>[0];
type Request = Parameters<Next>[0];

/** One span and one duration for each call. The span continues the caller's trace, or else the active one. */
export const serverTelemetry: Interceptor = (next) => (request) => {
  const parent = propagation.extract(context.active(), Object.fromEntries(request.header));
  return measure("server", parent, request, next);
};

export const clientTelemetry: Interceptor = (next) => (request) =>
  measure("client", context.active(), request, () => {
    const header = new Headers(request.header);
    propagation.inject(context.active(), header, { set: (carrier, name, value) => carrier.set(name, value) });
    return next({ ...request, header });
  });

async function measure(side: "client" | "server", parent: Context, request: Request, next: Next): ReturnType<Next> {
  const method = `${request.service.typeName}/${request.method.name}`;
  const labels = { "rpc.system.name": protocolOf(request), "rpc.method": method };
  const kind = side === "server" ? SpanKind.SERVER : SpanKind.CLIENT;
  const span = trace.getTracer("shop").startSpan(method, { kind, attributes: labels }, parent);
  const started = performance.now();

  const end = (failure?: ConnectError): void => {
    const outcome = { "rpc.response.status_code": failure ? Code[failure.code] : "OK" };
    if (failure) span.setStatus({ code: SpanStatusCode.ERROR });
    span.setAttributes(outcome).end();
    // Looked up on each call: an instrument made before a provider is registered records nothing.
    const duration = metrics.getMeter("shop").createHistogram(`rpc.${side}.call.duration`, { unit: "s" });
    duration.record((performance.now() - started) / 1000, { ...labels, ...outcome });
  };

  try {
    const response = await context.with(trace.setSpan(parent, span), () => next(request));
    if (response.stream) return { ...response, message: untilEnd(response.message, end) };
    end();
    return response;
  } catch (reason) {
    end(ConnectError.from(reason, Code.Internal));
    throw reason;
  }
}

async function* untilEnd<T>(messages: AsyncIterable<T>, end: (failure?: ConnectError) => void): AsyncIterable<T> {
  let failure: ConnectError | undefined;
  try {
    yield* messages;
  } catch (reason) {
    failure = ConnectError.from(reason, Code.Internal);
    throw reason;
  } finally {
    end(failure);
  }
}

function protocolOf({ header }: Request): string {
  return header.get("content-type")?.startsWith("application/grpc") ? "grpc" : "connectrpc";
}
