// Judges the runs of one case.
import type { Rules } from "../recording/header.js";
import { canonical } from "../recording/json.js";
import type { CaseRecord, Outcome, RecordedCase, RunRecord } from "../recording/records.js";
import { type Cause, causesOf } from "./findings/causes.js";
import type { Deviation, JudgedRun } from "./findings/deviation.js";
import { Parity } from "./parity/parity.js";
import { judgeRun } from "./run-judge.js";
import type { CaseWaivers } from "./waivers/waivers.js";

export interface CaseJudgement {
  record: CaseRecord;
  runs: RunRecord[];
  /** Those that name the case. */
  waivers: CaseWaivers;
  /** The runs that gave something to judge. */
  judgedRuns: Map<RunRecord, JudgedRun>;
  /** For each run with an attempt that gave nothing, what went wrong. */
  errors: Map<RunRecord, Extract<Outcome, { kind: "errored" }>>;
  causes: Cause[];
  notCompared: number;
}

export function judgeCase({ planned, attempts }: RecordedCase, waivers: CaseWaivers, rules: Rules): CaseJudgement {
  const { case: record, runs } = planned;
  const byRun = Map.groupBy(attempts, ({ run }) => run);
  const judgedRuns: CaseJudgement["judgedRuns"] = new Map();
  const errors: CaseJudgement["errors"] = new Map();
  for (const run of runs) {
    const own = byRun.get(run.name);
    for (const { outcome } of own ?? []) if (outcome.kind === "errored") errors.getOrInsert(run, outcome);
    if (own && own[0].outcome.kind !== "errored") judgedRuns.set(run, judgeRun(run, own, record, waivers, rules));
  }
  const all = [...judgedRuns.values()];
  chargeSharedFaults(all);
  const comparable = all.filter(({ run, observations }) => !run.standIn && observations.length > 0);
  const notCompared = rules.compat ? 0 : new Parity(record, comparable, waivers).compare();
  for (const { run, deviations } of all) {
    for (const deviation of deviations) {
      if (!deviation.waiver && !run.standIn) [deviation.outdatedWaiver] = waivers.covering(run.at, deviation.path);
      const waiver = deviation.waiver ?? deviation.outdatedWaiver;
      if (waiver) waivers.inUse.add(waiver);
    }
  }
  const causes = causesOf(all, waivers.all);
  return { record, runs, waivers, judgedRuns, errors, causes, notCompared };
}

/** What the reference side meets as well is no fault of a stand-in, even where one of its waivers fits. */
function chargeSharedFaults(judgedRuns: JudgedRun[]): void {
  for (const { run, deviations } of judgedRuns) {
    for (const deviation of deviations.filter(({ waiver }) => waiver?.excusesPartner)) {
      const twins = judgedRuns.filter((other) => !other.run.standIn && other.run.at.transport === run.at.transport);
      const isSame = ({ path, value }: Deviation): boolean =>
        path === deviation.path && canonical(value) === canonical(deviation.value);
      if (twins.some((twin) => twin.deviations.some(isSame))) deviation.waiver = undefined;
    }
  }
}
