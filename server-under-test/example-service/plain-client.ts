// The example as a caller meets it who is inside a span and sends no trace context.
import type { Interceptor } from "@connectrpc/connect";
import { trace } from "@opentelemetry/api";

export { interceptors, routes } from "./routes.js";

export const clientInterceptors: Interceptor[] = [
  (next) => (request) =>
    trace.getTracer("caller").startActiveSpan("caller", (span) => next(request).finally(() => span.end())),
];
