// Load can hide a fault as well as make one up. An attempt that could not have shown its case's fault is not recorded:
// the call is made again.
import type { PlannedCall } from "../plan/planned-call.js";
import { untilSenderStops } from "./back-pressure.js";
import type { Attempt, Play } from "./outcome.js";

const MAX_BLURRED_ATTEMPTS = 5;

/** Load hides these faults: it slows a sender that nothing holds back, and blurs when messages arrive. */
export function needsSpareTime({ case: { record, request, testCase } }: PlannedCall): boolean {
  return Boolean(
    record.expectedJournal?.maxResponsesSent !== undefined ||
      testCase.serverScript?.expectRequestGapMs ||
      request.clientScript?.expectIncremental ||
      request.clientScript?.expectEarlyHeaders,
  );
}

/** The attempt to record: `first`, or a later one if that left the case's question open. */
export async function conclusiveAttempt(call: PlannedCall, first: Attempt, play: Play): Promise<Attempt> {
  // After a parting, a further call would not meet the connection that the case is about.
  if (call.case.calledTwice) return first;
  let attempt = first;
  for (let count = 1; attempt.blurred && count < MAX_BLURRED_ATTEMPTS; count++) attempt = await play(call);
  return untilSenderStops(call, attempt, play);
}
