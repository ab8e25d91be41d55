// How one run differs from its counterpart in another recording.
import { canonical, differingPaths, type Json, overlaps, pathText, valueAt } from "../../recording/json.js";
import type { Observation } from "../../recording/observation.js";
import type { CaseRecord, RunRecord } from "../../recording/records.js";
import { SECRET_LABEL, SecretLabels } from "../../recording/secrets/secret-labels.js";
import { keptByBoth } from "../../recording/telemetry.js";
import type { Waiver } from "../../recording/waiver.js";
import { toDifference } from "../findings/abbreviate.js";
import type { JudgedRun } from "../findings/deviation.js";
import type { Difference, Verdict, VerdictOutcome } from "../findings/finding.js";
import { isHidden } from "../normalisers/blind-spots.js";
import { viewOf } from "../normalisers/view.js";

const HOLDS: VerdictOutcome[] = ["passed", "failed-as-expected"];
/** At a deadline the timers of both sides race each other, and how much of the request the server has seen. */
const RACES_A_DEADLINE = /^(?:error\.code$|journal\b|wire\b)/;

export interface ComparedRun {
  run: RunRecord;
  record: CaseRecord;
  verdict: Verdict;
  /** Absent if the run was skipped or errored. */
  judged?: JudgedRun;
  /** The waivers that cover it and say that what they accept comes and goes. */
  intermittent: Waiver[];
}

/** In each difference, `value` is the old one and `reference` the new. */
export function differencesOf(before: ComparedRun, after: ComparedRun): Difference[] {
  const sides = [before, after];
  if (sides.some(({ run }) => run.known === "flaky")) return [];
  const [olds, news] = [viewsOf(before, after), viewsOf(after, before)];
  const racyPaths = [
    ...[olds, news].flatMap((views) => differingPaths(views).map(pathText)),
    ...sides.flatMap(({ intermittent }) => intermittent.flatMap(({ accept }) => Object.keys(accept))),
  ];
  const all = observedDifferences(before, after, olds[0], news[0]);
  const racy = all.filter(({ path }) => racyPaths.some((each) => overlaps(each, path)));
  // All else that differs in a call follows from how it ended.
  if (racy.some(({ path }) => /(?:^outcome|error\.code)$/.test(path))) return [];
  const [failedBefore, failsNow] = sides.map(({ verdict }) => !HOLDS.includes(verdict.outcome));
  const racedDeadline = failedBefore === failsNow && sides.every(endedAtDeadline);
  const steady = all.filter(
    (difference) =>
      !racy.includes(difference) &&
      !(racedDeadline && RACES_A_DEADLINE.test(difference.path)) &&
      !sides.some(({ judged }) => judged && isHidden(judged, difference.path)),
  );
  if (steady.length > 0 || racyPaths.length > 0 || before.verdict.outcome === after.verdict.outcome) return steady;
  // Whether a waiver was needed can turn on a race in this run or in one that it was compared with.
  if (after.record.timingSensitive && !failedBefore && !failsNow) return [];
  return [toDifference("verdict", verdictText(before), verdictText(after))];
}

function observedDifferences(before: ComparedRun, after: ComparedRun, old?: Json, now?: Json): Difference[] {
  if (!before.judged || !after.judged) return [];
  if (old === undefined || now === undefined) {
    const [was, is] = [endingOf(before.judged), endingOf(after.judged)];
    return was === is ? [] : [toDifference("outcome", was, is)];
  }
  return differingPaths([old, now]).map((path) => toDifference(pathText(path), valueAt(old, path), valueAt(now, path)));
}

function endingOf({ observations, deviations }: JudgedRun): Json {
  return observations.length > 0 ? "ends" : (deviations.find(({ path }) => path === "outcome")?.value ?? null);
}

function viewsOf({ judged, record }: ComparedRun, other: ComparedRun): Json[] {
  return (judged?.observations ?? []).map((observation) => {
    const telemetry =
      observation.telemetry && keptByBoth(observation.telemetry, other.judged?.observations[0]?.telemetry);
    const view = { ...(viewOf({ ...observation, telemetry }, record) as object), wire: brokenRules(observation) };
    // Secrets are numbered in the order in which a whole run happens to meet them.
    const labels = new SecretLabels();
    return JSON.parse(canonical(view).replace(SECRET_LABEL, (label) => labels.of(label)));
  });
}

/** By name only, since a complaint may quote a port or what was left of a deadline. */
function brokenRules({ calls }: Observation): Json {
  return Object.fromEntries(calls.flatMap(({ complaints = [] }) => complaints.map(({ check }) => [check, "broken"])));
}

function endedAtDeadline({ record, judged }: ComparedRun): boolean {
  const code = judged?.observations[0]?.calls[0]?.error?.code;
  return record.call?.timeoutMs !== undefined && (code === "deadline_exceeded" || code === "canceled");
}

function verdictText({ verdict: { outcome, reason } }: ComparedRun): string {
  const unobserved = outcome === "skipped" || outcome === "errored";
  return unobserved ? `${outcome}: ${reason?.split("\n")[0]}` : outcome;
}
