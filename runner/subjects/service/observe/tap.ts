interface Taps<T> {
  item(value: T): void;
  /** The stream ran to its end. */
  end?(): void;
  failure?(reason: unknown): void;
  /** The reader gave the stream up, and the stream has run its clean-up. */
  closed?(): void;
}

/**
 * Watches a stream without changing how it behaves. A generator would not do: it reads only once started, and it
 * adds `return` and `throw`, whose presence Connect takes as a signal.
 */
export function tap<T>(source: AsyncIterable<T>, taps: Taps<T>): AsyncIterable<T> {
  const watch = (step: Promise<IteratorResult<T>>, onDone?: () => void): Promise<IteratorResult<T>> =>
    step.then(
      (result) => {
        if (result.done) onDone?.();
        else taps.item(result.value);
        return result;
      },
      (reason: unknown) => {
        taps.failure?.(reason);
        throw reason;
      },
    );
  return {
    [Symbol.asyncIterator](): AsyncIterator<T> {
      const inner = source[Symbol.asyncIterator]();
      const outer: AsyncIterator<T> = { next: () => watch(inner.next(), taps.end) };
      const { return: close, throw: interrupt } = inner;
      if (close) outer.return = (value) => watch(close.call(inner, value), taps.closed);
      if (interrupt) outer.throw = (reason) => watch(interrupt.call(inner, reason), taps.closed);
      return outer;
    },
  };
}
