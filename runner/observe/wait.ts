// Taken now, so that the limits still hold in a test that installs fake timers.
const { setTimeout, clearTimeout } = globalThis;

export const TIMED_OUT: unique symbol = Symbol("timed out");

/** The promise's result, or `TIMED_OUT`. Leaves no timer behind. An infinite limit never ends the wait. */
export async function within<T>(limitMs: number, promise: PromiseLike<T>): Promise<T | typeof TIMED_OUT> {
  let timer: NodeJS.Timeout | undefined;
  const limit = new Promise<typeof TIMED_OUT>((resolve) => {
    if (Number.isFinite(limitMs)) timer = setTimeout(resolve, limitMs, TIMED_OUT);
  });
  try {
    return await Promise.race([promise, limit]);
  } finally {
    clearTimeout(timer);
  }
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
    let listener = (): void => {};
    const held = new Promise<void>((resolve) => {
      listener = (): void => {
        if (holds()) resolve();
      };
    });
    this.#listeners.add(listener);
    const result = await within(limitMs, held);
    this.#listeners.delete(listener);
    return result !== TIMED_OUT;
  }
}
