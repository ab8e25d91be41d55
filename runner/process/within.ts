import { TIMED_OUT, within as withinOrTimedOut } from "./wait.js";

/** The promise's value, or undefined if it takes longer than `ms`. */
export async function within<Value>(ms: number, promise: PromiseLike<Value>): Promise<Value | undefined> {
  const result = await withinOrTimedOut(ms, promise);
  return result === TIMED_OUT ? undefined : result;
}
