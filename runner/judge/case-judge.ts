// Judges the runs of one case.
import type { Attempt, CaseRecord, Outcome, Pace, PlannedCase, RunRecord } from "../recording/records.js";
import { toDifference } from "./abbreviate.js";
import { blindSpotsAt, isHidden } from "./blind-spots.js";
import { type Cause, causesOf } from "./causes.js";
import { mismatchesOf } from "./conformance.js";
import type { Deviation, JudgeOptions, Subject } from "./deviation.js";
import { Parity } from "./parity.js";
import { canonical } from "./tree.js";
import type { CaseWaivers } from "./waivers.js";

export interface CaseJudgement {
  record: CaseRecord;
  /** The runs that gave something to judge. */
  subjects: Map<RunRecord, Subject>;
  /** For each other run that was attempted, what went wrong. */
  errors: Map<RunRecord, Extract<Outcome, { kind: "errored" }>>;
  causes: Cause[];
  notCompared: number;
}

const PACES: Pace[] = ["full", "quiet", "alone"];

export function judgeCase(
  { case: record, runs }: PlannedCase,
  attempts: Attempt[],
  waivers: CaseWaivers,
  options: JudgeOptions,
): CaseJudgement {
  const byRun = Map.groupBy(attempts, ({ run }) => run);
  const subjects: CaseJudgement["subjects"] = new Map();
  const errors: CaseJudgement["errors"] = new Map();
  for (const run of runs) {
    const own = byRun.get(run.name);
    if (own?.[0].outcome.kind === "errored") errors.set(run, own[0].outcome);
    else if (own) subjects.set(run, subjectOf(run, own, record, waivers, options));
  }
  const all = [...subjects.values()];
  chargeSharedFaults(all);
  const comparable = all.filter(({ run, observations }) => !run.standIn && observations.length > 0);
  const notCompared = options.compat ? 0 : new Parity(record, comparable, waivers).compare();
  for (const { run, deviations } of all) {
    for (const deviation of deviations) {
      if (!deviation.waiver && !run.standIn) [deviation.outdatedWaiver] = waivers.covering(run.at, deviation.path);
      const waiver = deviation.waiver ?? deviation.outdatedWaiver;
      if (waiver) waivers.inUse.add(waiver);
    }
  }
  const causes = causesOf(all, ({ waiver }) => (waiver ? waivers.all.indexOf(waiver) : -1));
  return { record, subjects, errors, causes, notCompared };
}

/** What the reference side meets as well is no fault of a stand-in, even where one of its waivers fits. */
function chargeSharedFaults(subjects: Subject[]): void {
  for (const { run, deviations } of subjects) {
    for (const deviation of deviations.filter(({ waiver }) => waiver?.excusesPartner)) {
      const twins = subjects.filter((other) => !other.run.standIn && other.run.at.transport === run.at.transport);
      const isSame = ({ path, value }: Deviation): boolean =>
        path === deviation.path && canonical(value) === canonical(deviation.value);
      if (twins.some((twin) => twin.deviations.some(isSame))) deviation.waiver = undefined;
    }
  }
}

function subjectOf(
  run: RunRecord,
  attempts: Attempt[],
  record: CaseRecord,
  waivers: CaseWaivers,
  options: JudgeOptions,
): Subject {
  const pace = PACES.findLast((candidate) => attempts.some((attempt) => attempt.pace === candidate)) ?? "full";
  const outcomes = countingOutcomes(attempts, record);
  const subject: Subject = {
    run,
    observations: outcomes.flatMap((outcome) => (outcome.kind === "observed" ? [outcome.observation] : [])),
    pace,
    attemptCount: attempts.length,
    blindSpots: options.compat ? [] : blindSpotsAt(run.at, options.blindSpots),
    deviations: [],
  };
  // A rule broken in any attempt that counts is broken: an intermittent failure is still a failure.
  const mismatches = outcomes.flatMap((outcome) => mismatchesOf(outcome, record, run.at, options));
  for (const [path, [{ value, reference, note, level, rule }]] of Map.groupBy(mismatches, ({ path }) => path)) {
    if (isHidden(subject, path)) continue;
    const difference = toDifference(path, value, reference, note);
    subject.deviations.push({
      ...difference,
      kind: "conformance",
      level: options.strict || options.compat ? "must" : level,
      rule,
      waiver: waivers.accepting(run.at, path, difference.value),
    });
  }
  return subject;
}

/** Where load can change the outcome, only the attempts made under the least load count. */
function countingOutcomes(attempts: Attempt[], record: CaseRecord): Exclude<Outcome, { kind: "errored" }>[] {
  const usable = attempts.flatMap(({ pace, outcome }) => (outcome.kind === "errored" ? [] : [{ pace, outcome }]));
  const calmest = PACES.findLast((pace) => usable.some((attempt) => attempt.pace === pace));
  return usable.filter(({ pace }) => !record.timingSensitive || pace === calmest).map(({ outcome }) => outcome);
}
