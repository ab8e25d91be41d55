// Judges one run by itself: which of its attempts count, and what rules they break.
import type { Rules } from "../recording/header.js";
import { canonical, differingPaths, type Json, pathText, valueAt } from "../recording/json.js";
import type { Attempt, CaseRecord, Outcome, Pace, RunRecord } from "../recording/records.js";
import { mismatchesOf } from "./conformance/conformance.js";
import { abbreviate, toDifference } from "./findings/abbreviate.js";
import type { Deviation, JudgedRun, Mismatch } from "./findings/deviation.js";
import type { Difference } from "./findings/finding.js";
import { latenessExplains, mayBeLate } from "./lateness.js";
import { blindSpotsAt, isHidden } from "./normalisers/blind-spots.js";
import { viewOf } from "./normalisers/view.js";
import type { CaseWaivers } from "./waivers/waivers.js";

const PACES: Pace[] = ["full", "quiet", "alone"];

interface CheckedAttempt {
  pace: Pace;
  outcome: Exclude<Outcome, { kind: "errored" }>;
  mismatches: Mismatch[];
}

export function judgeRun(
  run: RunRecord,
  attempts: Attempt[],
  record: CaseRecord,
  waivers: CaseWaivers,
  rules: Rules,
): JudgedRun {
  const checked = attempts.flatMap(({ pace, outcome }): CheckedAttempt[] =>
    outcome.kind === "errored" ? [] : [{ pace, outcome, mismatches: mismatchesOf(outcome, record, run.at, rules) }],
  );
  const judged: JudgedRun = {
    run,
    observations: observationsOf(checked),
    pace: calmestPace(attempts),
    attemptCount: attempts.length,
    blindSpots: rules.compat ? [] : blindSpotsAt(run.at, rules.blindSpots),
    deviations: [],
    excused: [],
  };
  const isOpen = ({ path, value }: Difference): boolean =>
    !isHidden(judged, path) && !waivers.accepting(run.at, path, abbreviate(value));
  const calm = checked.findLast(({ pace }) => pace === calmestPace(checked));
  const counting = checked.filter((attempt) => {
    if (!calm || attempt.pace === calm.pace) return true;
    const excused = excusedIn(attempt, calm, record, isOpen, !rules.compat && !run.standIn);
    judged.excused.push(...(excused ?? []));
    return excused === undefined;
  });
  judged.observations = observationsOf(counting);
  // A rule broken in any attempt that counts is broken: an intermittent failure is still a failure.
  const mismatches = counting.flatMap((attempt) => attempt.mismatches).filter(({ path }) => !isHidden(judged, path));
  judged.deviations = deviationsOf(mismatches, run, waivers, rules);
  return judged;
}

function calmestPace(attempts: { pace: Pace }[]): Pace {
  return PACES.findLast((candidate) => attempts.some(({ pace }) => pace === candidate)) ?? "full";
}

function observationsOf(attempts: CheckedAttempt[]): JudgedRun["observations"] {
  return attempts.flatMap(({ outcome }) => (outcome.kind === "observed" ? [outcome.observation] : []));
}

/** How an attempt under load differs from a calmer one, if lateness explains all of it. Otherwise the attempt counts. */
function excusedIn(
  late: CheckedAttempt,
  calm: CheckedAttempt,
  record: CaseRecord,
  isOpen: (difference: Difference) => boolean,
  withParity: boolean,
): Difference[] | undefined {
  const [seen, seenCalmly] = observationsOf([late, calm]);
  if (!seen || !seenCalmly || !mayBeLate(record, [seen, seenCalmly])) return undefined;
  const keyOf = ({ path, value }: Mismatch): string => canonical([path, value]);
  const shared = new Set(calm.mismatches.map(keyOf));
  const [view = null, calmView = null] = withParity ? [viewOf(seen, record), viewOf(seenCalmly, record)] : [];
  const changes = differingPaths([view, calmView]).map((path) => ({
    path: pathText(path),
    value: valueAt(view, path),
    reference: valueAt(calmView, path),
  }));
  const differences = [...late.mismatches.filter((each) => !shared.has(keyOf(each))), ...changes].filter(isOpen);
  // An attempt that agrees with the calm one confirms it, so it counts.
  if (differences.length + changes.length === 0) return undefined;
  if (!latenessExplains(differences, [seen, seenCalmly], record)) return undefined;
  const byPath = Map.groupBy(differences, ({ path }) => path);
  return [...byPath].map(([path, [{ value, reference }]]) => toDifference(path, value, reference));
}

/** A path can be wrong in several ways, and neither a waiver nor a warning for one of them covers another. */
function deviationsOf(mismatches: Mismatch[], run: RunRecord, waivers: CaseWaivers, rules: Rules): Deviation[] {
  const all = mismatches.map(({ path, value, reference, note, level, rule }): Deviation => {
    const difference = toDifference(path, value, reference, note);
    return {
      ...difference,
      kind: "conformance",
      level: rules.strict || rules.compat ? "must" : level,
      rule,
      waiver: waivers.accepting(run.at, path, difference.value),
    };
  });
  const groupKey = ({ path, waiver }: Deviation): string => `${waiver ? waivers.all.indexOf(waiver) : ""} ${path}`;
  return [...Map.groupBy(all, groupKey).values()].map((alike) => {
    const lead = alike.find(({ level }) => level === "must") ?? alike[0];
    const others = new Map<string, Json>(alike.map(({ value }) => [canonical(value), value]));
    others.delete(canonical(lead.value));
    return others.size > 0 ? { ...lead, otherValues: [...others.values()] } : lead;
  });
}
