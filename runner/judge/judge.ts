// The one judge behind every command and the library. It takes a case at a time and keeps only conclusions.
import type { Rules } from "../recording/header.js";
import type { BlindSpot, CaseRecord, RecordedCase, UserNormaliser } from "../recording/records.js";
import { type CaseJudgement, judgeCase } from "./case-judge.js";
import type { Judgement, Verdict } from "./findings/finding.js";
import { FindingCollector } from "./findings/grouping.js";
import { verdictsOf } from "./verdicts.js";
import { type CaseWaivers, WaiverTracker } from "./waivers/waivers.js";

export class Judge {
  private readonly waivers: WaiverTracker;
  private readonly findings = new FindingCollector();
  private readonly verdicts: Verdict[] = [];
  private readonly normalisers = new Map<string, UserNormaliser>();
  private readonly blindSpots = new Set<BlindSpot>();
  private notCompared = 0;
  private withoutJournal = 0;

  /** With `oneShard`, other shards may show what this one does not, so no waiver is stale. */
  constructor(
    protected readonly rules: Rules,
    private readonly oneShard = false,
  ) {
    this.waivers = new WaiverTracker(rules.waivers);
  }

  /** Takes a case's attempts as final. */
  add(recorded: RecordedCase): void {
    this.keep(this.judgeCase(recorded));
  }

  /** It counts for nothing until it is kept, so a case can be judged again once it has more attempts. */
  judgeCase(recorded: RecordedCase): CaseJudgement {
    return judgeCase(recorded, this.waiversFor(recorded.planned.case), this.rules);
  }

  /** `faults` are those that belong to no single run, such as a client that crashed on exit. */
  finish(faults: string[] = []): Judgement {
    const { verdicts } = this;
    const totals = { passed: 0, failed: 0, "failed-as-expected": 0, "passed-unexpectedly": 0, errored: 0, skipped: 0 };
    for (const { outcome } of verdicts) totals[outcome]++;
    const unobserved = Map.groupBy(
      verdicts.filter(({ outcome, missed }) => outcome === "errored" || missed),
      ({ reason = "" }) => reason,
    );
    const nothing = this.notCompared > 0 ? "nothing was compared" : "nothing ran";
    const nothingRan = totals.skipped === verdicts.length && unobserved.size === 0 ? [nothing] : [];
    const problems = [...new Set([...faults, ...unobserved.keys(), ...nothingRan])].map((message) => ({
      message,
      runCount: unobserved.get(message)?.length ?? 0,
    }));
    const staleWaivers = this.oneShard ? [] : this.waivers.stale(this.rules);
    return {
      green: totals.failed + totals["passed-unexpectedly"] + problems.length + staleWaivers.length === 0,
      verdicts,
      totals,
      findings: this.findings.finish(),
      problems,
      staleWaivers,
      notCompared: this.notCompared,
      withoutJournal: this.withoutJournal,
      blindSpots: [...this.blindSpots],
      normalisers: [...this.normalisers.values()],
    };
  }

  keep(judgement: CaseJudgement): void {
    const { record, runs, waivers } = judgement;
    const judgedRuns = [...judgement.judgedRuns.values()];
    const verdicts = verdictsOf(judgement);
    for (const cause of judgement.causes) {
      const finding = this.findings.add(cause, record, judgedRuns);
      const [{ tie, partners = [] }] = cause.deviations;
      for (const { run } of tie ? [...cause.judgedRuns, ...partners] : cause.judgedRuns) {
        const verdict = verdicts.get(run);
        if (verdict && !verdict.findings?.includes(finding)) verdict.findings = [...(verdict.findings ?? []), finding];
      }
    }
    for (const verdict of verdicts.values()) this.verdicts.push(verdict);
    const whole =
      !record.narrowed && runs.every((run) => judgement.judgedRuns.has(run) || (run.skipped && !run.required));
    this.waivers.note(waivers, { case: record, runs }, judgedRuns, whole);
    this.notCompared += judgement.notCompared;
    for (const { observations, blindSpots } of judgedRuns) {
      if (observations[0]?.calls.every(({ journal }) => !journal)) this.withoutJournal++;
      for (const spot of blindSpots) this.blindSpots.add(spot);
    }
    for (const normaliser of record.normalisers ?? []) this.normalisers.set(JSON.stringify(normaliser), normaliser);
  }

  protected waiversFor(record: CaseRecord): CaseWaivers {
    return this.waivers.forCase(record);
  }
}
