import { Code, ConnectError, type Interceptor } from "@connectrpc/connect";
import { CarrierUnavailableError } from "../domain/carriers.js";
import { NotFoundError, OutOfStockError, WrongStateError } from "../domain/shop.js";
import { OutOfStockSchema } from "../gen/shop/v1/shop_pb.js";

/** Gives the shop's own errors their codes. Any other error is left to Connect, which hides it behind `internal`. */
export const errorMapping: Interceptor = (next) => async (request) => {
  try {
    const response = await next(request);
    return response.stream ? { ...response, message: mapStream(response.message) } : response;
  } catch (error) {
    throw toRpcError(error);
  }
};

async function* mapStream<T>(messages: AsyncIterable<T>): AsyncIterable<T> {
  try {
    yield* messages;
  } catch (error) {
    throw toRpcError(error);
  }
}

function toRpcError(error: unknown): unknown {
  if (error instanceof NotFoundError) return new ConnectError(error.message, Code.NotFound);
  if (error instanceof WrongStateError) return new ConnectError(error.message, Code.FailedPrecondition);
  if (error instanceof CarrierUnavailableError) {
    return new ConnectError(error.message, Code.Unavailable, { "x-retry-after-ms": "5" });
  }
  if (error instanceof OutOfStockError) {
    const details = [{ desc: OutOfStockSchema, value: { sku: error.sku, available: error.available } }];
    return new ConnectError(error.message, Code.ResourceExhausted, undefined, details);
  }
  if (error instanceof Error && error.name === "AbortError") return new ConnectError("the caller left", Code.Canceled);
  return error;
}
