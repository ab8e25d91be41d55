// Load can hide a fault as well as make one up. After an attempt that could not have shown its case's fault, the call
// is made again.
import type { PlannedCall } from "../../../plan/runs/planned-call.js";
import { untilSenderStops } from "./back-pressure.js";
import type { CallResult, MakeCall } from "./result.js";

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

/** The attempt that settled the case's question, and then the others, since they may have shown another fault. */
export async function conclusiveAttempts(call: PlannedCall, first: CallResult, play: MakeCall): Promise<CallResult[]> {
  // After a parting, a further call would not meet the connection that the case is about.
  if (call.case.calledTwice) return [first];
  const made = [first];
  const playAndKeep: MakeCall = async (changed) => {
    const next = await play(changed);
    made.push(next);
    return next;
  };
  let attempt = first;
  while (attempt.blurred && made.length < MAX_BLURRED_ATTEMPTS) attempt = await playAndKeep(call);
  return [...new Set([await untilSenderStops(call, attempt, playAndKeep), ...made])];
}
