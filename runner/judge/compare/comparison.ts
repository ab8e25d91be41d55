// What changed between two recordings, read one case at a time.
import type { Json } from "../../recording/json.js";
import type { Coordinates } from "../../recording/records.js";
import type { Recording } from "../../recording/storage/recording.js";
import { causesOf } from "../findings/causes.js";
import type { Deviation, JudgedRun } from "../findings/deviation.js";
import type { Difference, Finding } from "../findings/finding.js";
import { FindingCollector } from "../findings/grouping.js";
import { Judge } from "../judge.js";
import { verdictsOf } from "../verdicts.js";
import { contentsOf, counterpartKey, type Renaming, renamingsBetween } from "./counterparts.js";
import { type ComparedRun, differencesOf } from "./run-change.js";

/** One cause. In each difference, `value` is the old one and `reference` the new. */
export interface Change extends Pick<Finding, "where" | "cases" | "runCount" | "differences"> {
  /** How many of its runs went from which verdict to which. */
  verdicts: Map<string, number>;
}

/** What only one of the recordings holds. */
export interface Unmatched {
  cases: string[];
  /** Of the cases that both hold. */
  runs: Coordinates[];
}

export interface Comparison {
  changes: Change[];
  renamings: Renaming[];
  gone: Unmatched;
  added: Unmatched;
  /** Where the runs are that have a counterpart. */
  matched: Coordinates[];
  /** Of those, how many gave something to compare on both sides. */
  comparedCount: number;
}

export function compareRecordings(before: Recording, after: Recording): Comparison {
  const [olds, news] = [contentsOf(before), contentsOf(after)];
  const comparer = new Comparer(renamingsBetween(olds, news));
  const [judgeOld, judgeNew] = [caseJudge(before), caseJudge(after)];
  const { gone, added } = comparer.result;
  for (const [name, index] of news.cases) {
    const earlier = olds.cases.get(name);
    if (earlier === undefined) added.cases.push(name);
    else comparer.add(judgeOld(earlier), judgeNew(index));
  }
  gone.cases = [...olds.cases.keys()].filter((name) => !news.cases.has(name));
  return comparer.finish();
}

/** Judges a case under the rules that its recording was made with. */
function caseJudge(recording: Recording): (index: number) => ComparedRun[] {
  const judge = new Judge(recording.header.rules);
  return (index) => {
    const judgement = judge.judgeCase(recording.readCase(index));
    return [...verdictsOf(judgement)].map(([run, verdict]) => ({
      run,
      record: judgement.record,
      verdict,
      judged: judgement.judgedRuns.get(run),
      intermittent: judgement.waivers.covering(run.at).filter(({ intermittent }) => intermittent),
    }));
  };
}

class Comparer {
  readonly result: Omit<Comparison, "changes">;
  private readonly findings = new FindingCollector();
  private readonly verdicts = new Map<Finding, Change["verdicts"]>();

  constructor(renamings: Renaming[]) {
    const none = (): Unmatched => ({ cases: [], runs: [] });
    this.result = { renamings, gone: none(), added: none(), matched: [], comparedCount: 0 };
  }

  add(olds: ComparedRun[], news: ComparedRun[]): void {
    const { renamings, gone, added, matched } = this.result;
    const waiting = new Map(olds.map((old) => [counterpartKey(old.run, renamings), old]));
    const moves = new Map<JudgedRun, string>();
    for (const now of news) {
      const key = counterpartKey(now.run, []);
      const old = waiting.get(key);
      waiting.delete(key);
      (old ? matched : added.runs).push(now.run.at);
      if (!old) continue;
      if (old.judged && now.judged) this.result.comparedCount++;
      if (!old.run.skipped || !now.run.skipped) moves.set(asJudgedRun(old, now), moveText(old, now));
    }
    for (const { run } of waiting.values()) gone.runs.push(run.at);
    if (news[0]) this.group(moves, news[0]);
  }

  finish(): Comparison {
    const changes = this.findings.finish().map((finding) => ({
      ...finding,
      differences: finding.differences.map(unfolded) as Change["differences"],
      verdicts: this.verdicts.get(finding) ?? new Map(),
    }));
    return { ...this.result, changes };
  }

  private group(moves: Map<JudgedRun, string>, { record }: ComparedRun): void {
    const judgedRuns = [...moves.keys()];
    for (const cause of causesOf(judgedRuns)) {
      const finding = this.findings.add(cause, record, judgedRuns);
      const counts = this.verdicts.getOrInsertComputed(finding, () => new Map<string, number>());
      for (const move of cause.judgedRuns.flatMap((judged) => moves.get(judged) ?? [])) {
        counts.set(move, (counts.get(move) ?? 0) + 1);
      }
    }
  }
}

function asJudgedRun(old: ComparedRun, now: ComparedRun): JudgedRun {
  const deviations = differencesOf(old, now).map(folded);
  return { run: now.run, observations: [], pace: "full", attemptCount: 1, blindSpots: [], excused: [], deviations };
}

/** The judge groups by `value`, and two changes are alike only if they agree in both the old and the new. */
function folded({ path, value, reference, note }: Difference): Deviation {
  return { path, value: [value, reference], reference: null, note, kind: "parity", level: "must" };
}

function unfolded({ path, value: both, note }: Difference): Difference {
  const [value, reference] = both as [Json, Json];
  return { path, value, reference, note };
}

function moveText({ verdict: { outcome: was } }: ComparedRun, { verdict: { outcome: is } }: ComparedRun): string {
  return was === is ? `${is} both times` : `${was} -> ${is}`;
}
