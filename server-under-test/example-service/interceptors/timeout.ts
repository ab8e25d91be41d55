import { getOption } from "@bufbuild/protobuf";
import { Code, ConnectError, type Interceptor } from "@connectrpc/connect";
import { policy } from "../gen/shop/v1/policy_pb.js";

/** Stops a unary handler at the limit that its method declares in the schema. */
export const timeout: Interceptor = (next) => async (request) => {
  const { timeoutMs } = getOption(request.method, policy);
  if (request.stream || timeoutMs === 0) return next(request);
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), timeoutMs);
  try {
    return await next({ ...request, signal: AbortSignal.any([request.signal, limit.signal]) });
  } catch (reason) {
    throw limit.signal.aborted ? new ConnectError(`no answer in ${timeoutMs} ms`, Code.DeadlineExceeded) : reason;
  } finally {
    clearTimeout(timer);
  }
};
