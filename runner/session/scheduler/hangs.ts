// Telling a call that hangs from one that is only queued behind it.
import type { Pending, Worker } from "./worker.js";

/** As long as connectconformance gives a client to start. */
const FIRST_ANSWER_MS = 20_000;
const SILENCE_MS = 10_000;
/** Once a pair has hung, more hangs are likely, and each would cost the full wait. Another server may just be slow. */
const LATER_SILENCE_MS = 3000;
/** A call that has had the full wait while others came and went needs only a short silence to confirm it. */
const CONFIRMING_SILENCE_MS = 1000;

export type Stall =
  | { kind: "mute"; silentMs: number }
  /** With `stuck`, the client may be holding other calls behind these, and has to be replaced. */
  | { kind: "hung"; calls: Pending[]; stuck: boolean; silentMs: number };

/** The clock measures the client's silence, since the age of a request says nothing of a client that queues. */
export function stallOf(worker: Worker, now: number, hasHungBefore: boolean): Stall | undefined {
  const silentMs = now - worker.quietSince;
  if (silentMs < CONFIRMING_SILENCE_MS || worker.pending.size === 0) return undefined;
  const pending = [...worker.pending.values()];
  const suspect = pending.every(({ job }) => job.followsHang());
  const limit = worker.hasAnswered ? (suspect ? LATER_SILENCE_MS : SILENCE_MS) : FIRST_ANSWER_MS;
  const longestScript = pending.reduce((most, { job }) => Math.max(most, job.scriptedMs), 0);
  if (silentMs > limit + longestScript) {
    if (!worker.hasAnswered && !worker.declaredConcurrent && !hasHungBefore) return { kind: "mute", silentMs };
    const calls = pending.filter(({ begun }, index) => begun || index === 0);
    return { kind: "hung", calls, stuck: !worker.declaredConcurrent, silentMs };
  }
  const overdue = pending.filter(({ begun, sentAt, job }) => begun && now - sentAt > SILENCE_MS + job.scriptedMs);
  return worker.hasAnswered && overdue.length > 0
    ? { kind: "hung", calls: overdue, stuck: false, silentMs }
    : undefined;
}
