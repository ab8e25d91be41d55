// Lengthens a read stall until it has shown what the sender does. Few replies in a fixed time prove nothing, since the
// sender may only be slow. One that is held back rests while its process runs, and gets as far whatever the stall.
import { create, toBinary } from "@bufbuild/protobuf";
import { ClientCompatRequestSchema } from "../../../gen/connectrpc/conformance/v1/client_compat_pb.js";
import type { PlannedCall } from "../../../plan/runs/planned-call.js";
import { hasFinalCount } from "../processes/journals.js";
import type { CallResult, MakeCall } from "./result.js";

/** From one stall to the next. It is far more than `areAlike` lets pass. */
const GROWTH = 3;
/** No stall follows one of this length. */
const LONG_STALL_MS = 30_000;
/** The part of the case's stall for which a sender has to have rested. */
const REST_SHARE = 1 / 3;

/** Gives the attempt in which the sender stopped or passed the bound. That is `first`, if the case has no such bound. */
export async function untilSenderStops(call: PlannedCall, first: CallResult, play: MakeCall): Promise<CallResult> {
  const bound = call.case.record.expectedJournal?.maxResponsesSent;
  const scriptedStallMs = call.case.request.readStall?.durationMs;
  if (bound === undefined || !scriptedStallMs) return first;
  /** How far the sender got in the shorter stalls. */
  const earlier: number[] = [];
  let attempt = first;
  for (let stallMs = scriptedStallMs; ; stallMs *= GROWTH) {
    const sent = sentWithin(bound, attempt);
    if (sent === undefined) return attempt;
    const rest = attempt.journal?.longestRest;
    if (!rest && attempt === first) {
      const brief = await play(withStall(call, Math.ceil(stallMs / GROWTH)));
      const sentInBrief = sentWithin(bound, brief);
      if (sentInBrief === undefined) return brief;
      earlier.push(sentInBrief);
    }
    const mayHaveStopped = !rest || rest.durationMs >= scriptedStallMs * REST_SHARE;
    const stops = rest ? [rest.responsesSent, ...earlier] : earlier;
    if (mayHaveStopped && stops.some((stop) => areAlike(stop, sent))) return attempt;
    // Buffers may differ from call to call, but only a sender that keeps going gets furthest in the longest stall.
    if (stallMs >= LONG_STALL_MS) return sent <= Math.max(...earlier) ? attempt : undecided(call, sent, stallMs);
    earlier.push(sent);
    attempt = await play(withStall(call, stallMs * GROWTH));
  }
}

/** Undefined if the attempt speaks for itself: the sender passed the bound, or the call went wrong in another way. */
function sentWithin(bound: number, { journal }: CallResult): number | undefined {
  if (!journal || journal.handlerSkipped || !hasFinalCount(journal)) return undefined;
  return journal.responsesSent <= bound ? journal.responsesSent : undefined;
}

/** Buffers take a little more or less each time, and a cancel may let a last reply or two through. */
function areAlike(one: number, other: number): boolean {
  return Math.max(one, other) <= Math.min(one, other) * 1.2 + 2;
}

/** The stall is the client's own affair, so the server gets the same request. */
function withStall(call: PlannedCall, durationMs: number): PlannedCall {
  const { request, encodedRequest, scriptedMs } = call.case;
  const { afterNumResponses, durationMs: scriptedStallMs = 0 } = request.readStall ?? {};
  const change = create(ClientCompatRequestSchema, { readStall: { afterNumResponses, durationMs } });
  return {
    ...call,
    case: {
      ...call.case,
      encodedRequest: Buffer.concat([encodedRequest, toBinary(ClientCompatRequestSchema, change)]),
      scriptedMs: scriptedMs - scriptedStallMs + durationMs,
    },
  };
}

function undecided({ server }: PlannedCall, sent: number, stallMs: number): CallResult {
  const stall = `a read stall of ${Math.round(stallMs / 1000)} s`;
  const message = `server ${server.name} had neither stopped nor passed the bound after ${sent} replies in ${stall}; it is too slow, or the machine too busy, to check back-pressure`;
  return { outcome: { kind: "errored", message } };
}
