// Thousands of calls that start together make one turn of the event loop last longer than their own deadlines and
// cancel timers. So a turn starts only a few, and the rest wait with their clocks not yet running.
const STARTS_PER_TURN = 8;

const waiting: (() => void)[] = [];
let started = 0;

/** Undefined if the call may start at once. */
export function awaitTurn(): Promise<void> | undefined {
  if (started === STARTS_PER_TURN) return new Promise((resolve) => waiting.push(resolve));
  if (started++ === 0) setImmediate(nextTurn);
  return undefined;
}

function nextTurn(): void {
  const admitted = waiting.splice(0, STARTS_PER_TURN);
  started = admitted.length;
  if (started > 0) setImmediate(nextTurn);
  for (const start of admitted) start();
}
