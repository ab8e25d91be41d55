// The one judge behind every command and the library. It takes a case at a time and keeps only conclusions.
import type { Attempt, BlindSpot, PlannedCase, UserNormaliser } from "../recording/records.js";
import { type Repeat, repeatsFor } from "../session/repeats.js";
import { type CaseJudgement, judgeCase } from "./case-judge.js";
import type { JudgeOptions } from "./findings/deviation.js";
import type { Judgement, Verdict } from "./findings/finding.js";
import { FindingCollector } from "./findings/grouping.js";
import { verdictsOf } from "./verdicts.js";
import { type CaseWaivers, WaiverLedger } from "./waivers/waivers.js";

export class Judge {
  private readonly ledger: WaiverLedger;
  private readonly findings = new FindingCollector();
  private readonly verdicts: Verdict[] = [];
  private readonly normalisers = new Map<string, UserNormaliser>();
  private readonly blindSpots = new Set<BlindSpot>();
  private notCompared = 0;
  private withoutJournal = 0;

  constructor(private readonly options: JudgeOptions = {}) {
    this.ledger = new WaiverLedger(options.waivers ?? []);
  }

  /** Takes a case's attempts as final. */
  add(planned: PlannedCase, attempts: Attempt[]): void {
    const waivers = this.ledger.forCase(planned.case);
    this.keep(planned, judgeCase(planned, attempts, waivers, this.options), waivers);
  }

  /** Takes a case's attempts if they settle it. Otherwise names the runs to repeat before offering it again. */
  offer(planned: PlannedCase, attempts: Attempt[]): Repeat[] {
    const waivers = this.ledger.forCase(planned.case);
    const judged = judgeCase(planned, attempts, waivers, this.options);
    const repeats = repeatsFor(judged);
    if (repeats.length === 0) this.keep(planned, judged, waivers);
    return repeats;
  }

  /** `faults` are those that belong to no single run, such as a client that crashed on exit. */
  finish(faults: string[] = []): Judgement {
    const { verdicts } = this;
    const byOutcome = Map.groupBy(verdicts, ({ outcome }) => outcome);
    const count = (outcome: Verdict["outcome"]): number => byOutcome.get(outcome)?.length ?? 0;
    const totals: Judgement["totals"] = {
      passed: count("passed"),
      failed: count("failed"),
      "failed-as-expected": count("failed-as-expected"),
      "passed-unexpectedly": count("passed-unexpectedly"),
      errored: count("errored"),
      skipped: count("skipped"),
    };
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
    const staleWaivers = this.options.oneShard ? [] : this.ledger.stale(this.options);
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

  private keep({ case: record, runs }: PlannedCase, judged: CaseJudgement, waivers: CaseWaivers): void {
    const subjects = [...judged.subjects.values()];
    const verdicts = verdictsOf(runs, judged);
    for (const cause of judged.causes) {
      const finding = this.findings.add(cause, record, subjects);
      const [{ tie, partners = [] }] = cause.deviations;
      for (const { run } of tie ? [...cause.subjects, ...partners] : cause.subjects) {
        const verdict = verdicts.get(run);
        if (verdict && !verdict.findings?.includes(finding)) verdict.findings = [...(verdict.findings ?? []), finding];
      }
    }
    for (const verdict of verdicts.values()) this.verdicts.push(verdict);
    const whole = !record.narrowed && runs.every((run) => judged.subjects.has(run) || (run.skipped && !run.required));
    this.ledger.note(waivers, { case: record, runs }, subjects, whole);
    this.notCompared += judged.notCompared;
    for (const { observations, blindSpots } of subjects) {
      if (observations[0]?.calls.every(({ journal }) => !journal)) this.withoutJournal++;
      for (const spot of blindSpots) this.blindSpots.add(spot);
    }
    for (const normaliser of record.normalisers ?? []) this.normalisers.set(JSON.stringify(normaliser), normaliser);
  }
}
