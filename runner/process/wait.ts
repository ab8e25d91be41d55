// Taken now, so that the limits still hold in a test that installs fake timers.
const { setTimeout, clearTimeout } = globalThis;

export const TIMED_OUT: unique symbol = Symbol("timed out");

/** The promise's result, or `TIMED_OUT`. Leaves no timer behind. An infinite limit never ends the wait. */
export async function orTimedOut<T>(limitMs: number, promise: PromiseLike<T>): Promise<T | typeof TIMED_OUT> {
  const { promise: limit, resolve } = Promise.withResolvers<typeof TIMED_OUT>();
  const timer = Number.isFinite(limitMs) ? setTimeout(resolve, limitMs, TIMED_OUT) : undefined;
  try {
    return await Promise.race([promise, limit]);
  } finally {
    clearTimeout(timer);
  }
}

/** The same, with undefined for a result that is late. */
export async function within<T>(limitMs: number, promise: PromiseLike<T>): Promise<T | undefined> {
  const result = await orTimedOut(limitMs, promise);
  return result === TIMED_OUT ? undefined : result;
}

/** Lets one party wait, without polling, for a state that another party changes. */
export class Changes {
  readonly #listeners = new Set<() => void>();

  notify(): void {
    for (const listener of this.#listeners) listener();
  }

  /** Whether the condition came to hold within the limit. */
  async until(holds: () => boolean, limitMs: number): Promise<boolean> {
    if (holds()) return true;
    const { promise: held, resolve } = Promise.withResolvers<void>();
    const listener = (): void => {
      if (holds()) resolve();
    };
    this.#listeners.add(listener);
    const result = await orTimedOut(limitMs, held);
    this.#listeners.delete(listener);
    return result !== TIMED_OUT;
  }
}
