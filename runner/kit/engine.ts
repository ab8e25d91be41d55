// How our own processes run V8. It is no part of the library: a user's process is theirs to tune.
import { setFlagsFromString } from "node:v8";

/** About the processor time after which optimised code has paid for its compilation. */
const BREAK_EVEN_MICROSECONDS = 5_000_000;
const SMALL_HEAP_BYTES = 100 * 2 ** 20;
const CHECK_MS = 250;

/** With memory to spare V8 lets the heap quadruple between collections, and nearly all that we allocate is garbage. */
export function tuneForLongRun(): void {
  setFlags("--turbofan", "--heap-growing-percent=30");
}

/**
 * A run of a few thousand calls is over before V8's optimiser repays its work, which takes a quarter of all processor
 * time, and takes it from the program under test. So the optimiser and thrift wait until the run proves long or large.
 */
export function tuneForShortRun(): void {
  if (!isShortSoFar()) return;
  setFlags("--no-turbofan", "--heap-growing-percent=100", "--semi-space-growth-factor=16");
  const timer = setInterval(() => {
    if (isShortSoFar()) return;
    clearInterval(timer);
    tuneForLongRun();
  }, CHECK_MS).unref();
}

function isShortSoFar(): boolean {
  return process.cpuUsage().user < BREAK_EVEN_MICROSECONDS && process.memoryUsage().heapUsed < SMALL_HEAP_BYTES;
}

function setFlags(...flags: string[]): void {
  for (const flag of flags) setFlagsFromString(flag);
}
