// Which differences between two attempts of one run lateness can explain. Load changes how far a call has got when a
// cancel, a deadline or a break overtakes it. It never changes what a message or a header holds.
import { type Call, isInterruptionCode, type Observation } from "../recording/observation.js";
import type { CaseRecord, Race } from "../recording/records.js";
import type { Difference } from "./findings/finding.js";
import { wasInterrupted } from "./normalisers/view.js";

const ANY_RACE: Race[] = ["interruption", "break", "parting"];

/** A reference side gives up waiting after a time, or a handler finds less of its deadline left. */
const TIMED_CHECKS = /^wire\.(?:(?:cancel|reset|half-close)-missing|(?:messages|headers)-held-back|upload-stranded)$/;
const PROGRESS = /^(?:error\.code|firstReply|journal\.(?:ran|cancelled|cleanedUp|inputEnd|responsesSent))$/;
const COUNTS = /(?:^messages|\brequests)\.length$/;
/** These have not come yet, or never will, in a call that is overtaken. */
const MAY_BE_ABSENT = /^(?:headers|trailers|error\.(?:metadata|details)|journal\.timeout)\b/;
/** These follow from how the call ended. */
const OF_THE_ENDING =
  /^(?:error\.|httpStatus$|wire\.(?:envelope-cut|response-end|response-count|grpc-status-count|cancel-code|timeout-syntax)$)/;
const TELEMETRY = /^(?:spans|metrics|telemetry)\b/;

/** Whether anything in these attempts could be down to load. */
export function mayBeLate(record: CaseRecord, observations: Observation[]): boolean {
  return record.timingSensitive || observations.some(({ calls }) => calls.some(({ interruption }) => interruption));
}

/** For attempts that `mayBeLate`. */
export function latenessExplains(
  differences: Difference[],
  attempts: [Observation, Observation],
  record: CaseRecord,
): boolean {
  const callsAt = (index: number): Call[] => attempts.flatMap(({ calls }) => calls[index] ?? []);
  if (record.call) {
    const races = record.call.races ?? ANY_RACE;
    return differences.every((difference) => explainsInCall(difference, callsAt(0), races, record));
  }
  // What a scenario does after a call that ended differently, and what it gives, follows from that.
  const unrecordedCall = ({ path, value }: Difference): boolean =>
    path.startsWith("steps[") && isInterruptionCode(value);
  if (record.timingSensitive && differences.some(unrecordedCall)) return true;
  const interrupted = attempts[0].calls.map((_, index) => callsAt(index).some((call) => wasInterrupted(call, record)));
  const firstDiverging = interrupted.findIndex((was, index) => was && endDifferently(callsAt(index)));
  const exportIsLate =
    record.timingSensitive && differences.some((each) => TELEMETRY.test(each.path) && isAboutPresence(each));
  return differences.every((difference) => {
    const [, index, path = ""] = /^calls\[(\d+)\]\.(.*)$/s.exec(difference.path) ?? [];
    if (firstDiverging >= 0 && !(Number(index) <= firstDiverging)) return true;
    if (index !== undefined)
      return explainsInCall({ ...difference, path }, callsAt(Number(index)), ["interruption"], record);
    return TELEMETRY.test(difference.path) && (exportIsLate || interrupted.includes(true));
  });
}

function explainsInCall(difference: Difference, calls: Call[], races: Race[], record: CaseRecord): boolean {
  const { path, value, reference } = difference;
  if (TIMED_CHECKS.test(path) || (path.endsWith("requestInfo.timeout") && value === "shorter")) return true;
  const overtaken: Record<Race, boolean> = {
    interruption: calls.some((call) => wasInterrupted(call, record)),
    // No delay makes a success of a call that was broken off.
    break: calls.every(({ error }) => error),
    parting: calls.some(({ error }) => error),
  };
  if (!races.some((race) => overtaken[race])) return false;
  if (PROGRESS.test(path) || COUNTS.test(path)) return true;
  if (MAY_BE_ABSENT.test(path) && (value === null || reference === null)) return true;
  return OF_THE_ENDING.test(path) && (endDifferently(calls) || path.startsWith("wire."));
}

function endDifferently([one, other]: Call[]): boolean {
  return one?.error?.code !== other?.error?.code;
}

function isAboutPresence({ path, value, reference }: Difference): boolean {
  return value === null || reference === null || path.endsWith(".length");
}
