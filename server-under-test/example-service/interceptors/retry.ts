import { setTimeout } from "node:timers/promises";
import { MethodOptions_IdempotencyLevel } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError, type Interceptor } from "@connectrpc/connect";

const MAX_ATTEMPTS = 3;

/** Repeats an idempotent unary call that found the server unavailable, and numbers the attempts in `x-attempt`. */
export const retry: Interceptor = (next) => async (request) => {
  if (request.stream || request.method.idempotency === MethodOptions_IdempotencyLevel.IDEMPOTENCY_UNKNOWN) {
    return next(request);
  }
  for (let attempt = 1; ; attempt++) {
    const header = new Headers(request.header);
    header.set("x-attempt", String(attempt));
    try {
      return await next({ ...request, header });
    } catch (reason) {
      const { code, metadata } = ConnectError.from(reason);
      if (code !== Code.Unavailable || attempt === MAX_ATTEMPTS) throw reason;
      await setTimeout(Number(metadata.get("x-retry-after-ms")), undefined, { signal: request.signal });
    }
  }
};
