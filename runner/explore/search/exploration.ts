// Tries generated cases round by round, and shrinks a case for each symptom that nothing found so far explains.
import { hash } from "node:crypto";
import { sample, unbiased } from "fast-check";
import { within } from "../../process/wait.js";
import type { JsonObject } from "../../recording/json.js";
import type { CaseGenerator } from "../drafts/generator.js";
import { subsumes, weightOf, withoutUndefined } from "../drafts/tree.js";
import { Shrinker } from "./shrinker.js";
import { ERRORED, isAmong, keyOf, type Symptom } from "./symptoms.js";
import type { Trial, TrialRunner } from "./trials.js";

interface Bounds {
  seed: number;
  cases: number;
  durationMs: number;
}

interface Counterexample {
  trial: Trial;
  isMinimal: boolean;
}

interface Candidate {
  trial: Trial;
  symptom: Symptom;
}

/** Time kept free at the end: a share of the duration, up to a limit. */
interface TimeMargin {
  share: number;
  mostMs: number;
}

const FIRST_ROUND_SIZE = 24;
const ROUND_SIZES = { least: 12, most: 64 };
const ROUND_MS = 3000;
/** With less time left than this, no round is begun, and no step of shrinking. The rest is for confirming. */
const LAST_ROUND: TimeMargin = { share: 0.12, mostMs: 20_000 };
const LAST_STEP: TimeMargin = { share: 0.06, mostMs: 10_000 };
/** For one symptom on one pair and transport. Past this, more causes of it are not looked for. */
const MAX_SHRINKS = 6;
/** Under load, timed calls show some symptoms over and over, and each costs a slow round to dismiss. */
const MAX_FALSE_ALARMS = 3;

export class Exploration<Draft extends object> {
  readonly counterexamples: Counterexample[] = [];
  plainestTrial: Trial | undefined;
  /** Of the generated cases, those that were judged, that nothing could be judged by, and that no program could play. */
  readonly counts = { tried: 0, unjudged: 0, unplayable: 0 };
  /** By the kind of symptom: how often it did not show again. */
  readonly falseAlarms: Map<string, number> = new Map();
  /** By the source of the waiver: the cases that showed something like what it accepts. */
  readonly waived: Map<string, number> = new Map();
  /** Symptoms that time ran out on before they could be confirmed. */
  unconfirmed: string[] = [];
  private readonly shrunk = new Map<string, number>();
  private shrinkers: Shrinker<Draft>[] = [];
  /** Those of the latest round that are still to be looked into. */
  private candidates: Candidate[] = [];
  private began = 0;

  constructor(
    private readonly generator: CaseGenerator<Draft>,
    private readonly runner: TrialRunner<Draft>,
    private readonly bounds: Bounds,
    private readonly onCounterexample: (counterexample: Counterexample) => void,
  ) {}

  get elapsedMs(): number {
    return this.began && performance.now() - this.began;
  }

  get shrinking(): number {
    return this.shrinkers.length;
  }

  async run(): Promise<void> {
    await this.runner.prepare(withoutUndefined(this.generator.plainest));
    this.began = performance.now();
    await within(this.bounds.durationMs, this.search());
    for (const shrinker of this.shrinkers) this.keep(shrinker);
    const open = this.candidates.filter(({ trial, symptom }) => this.isNew(trial, symptom));
    this.unconfirmed = [...new Set(open.map(({ symptom }) => symptom.kind))];
  }

  private async search(): Promise<void> {
    const first = await this.runner.try([withoutUndefined(this.generator.plainest)], { confirm: true });
    [this.plainestTrial] = first;
    if (!this.plainestTrial?.attempts.length || this.plainestTrial.symptoms.some(({ kind }) => kind === ERRORED))
      return;
    await this.followUp(first);
    let [next, size] = [0, FIRST_ROUND_SIZE];
    while (next < this.bounds.cases && this.isBefore(LAST_ROUND)) {
      const began = this.elapsedMs;
      const trials = await this.round(next, Math.min(size, this.bounds.cases - next));
      next += trials.length;
      // Each round waits out its slowest call, and one that the time cuts off is lost. Without a limit on the time,
      // the size stays as it is, so that load has no say in what is shrunk.
      if (Number.isFinite(this.bounds.durationMs)) {
        const fitting = Math.round((size * ROUND_MS) / (this.elapsedMs - began));
        size = Math.max(ROUND_SIZES.least, Math.min(ROUND_SIZES.most, fitting));
      }
      await this.followUp(trials);
    }
  }

  private async round(first: number, length: number): Promise<Trial[]> {
    const drafts = await Array.fromAsync({ length }, (_, index) =>
      draftAt(this.generator, this.bounds.seed, first + index),
    );
    const trials = await this.runner.try(drafts);
    for (const { attempts, waivers, unjudged } of trials) {
      this.counts[attempts.length === 0 ? "unplayable" : unjudged ? "unjudged" : "tried"]++;
      for (const { source } of waivers) increment(this.waived, source);
    }
    return trials;
  }

  /** One shrinker per kind of symptom at a time, since what it finds will mostly explain the other candidates. */
  private async followUp(trials: Trial[]): Promise<void> {
    this.candidates = trials
      .toSorted((a, b) => weightOf(a.draft) - weightOf(b.draft))
      .flatMap((trial) => trial.symptoms.toSorted(brokenRulesFirst).map((symptom) => ({ trial, symptom })));
    for (;;) {
      this.candidates = this.candidates.filter(({ trial, symptom }) => this.isNew(trial, symptom));
      if (this.candidates.length === 0) return;
      const chosen = firstOfEach(
        firstOfEach(this.candidates, ({ symptom }) => symptom.kind),
        ({ trial, symptom }) => `${trial.entry.name} ${symptom.category}`,
      );
      const hasTime = (): boolean => this.isBefore(LAST_STEP);
      this.shrinkers = chosen.map(
        ({ trial, symptom }) => new Shrinker(trial, symptom, this.generator, this.runner, hasTime),
      );
      await Promise.all(this.shrinkers.map((shrinker) => shrinker.run().then(() => this.conclude(shrinker))));
      this.candidates = this.candidates.filter((candidate) => !chosen.some((done) => isSameCandidate(done, candidate)));
    }
  }

  private conclude(shrinker: Shrinker<Draft>): void {
    this.shrinkers = this.shrinkers.filter((other) => other !== shrinker);
    const { confirmed, symptom } = shrinker;
    if (!confirmed) increment(this.falseAlarms, symptom.kind);
    const shown = confirmed ? [symptom, ...confirmed.symptoms.filter(({ kind }) => kind === symptom.kind)] : [];
    for (const key of new Set(shown.map(keyOf))) increment(this.shrunk, key);
    this.keep(shrinker);
  }

  private keep({ confirmed: trial, symptom, isMinimal }: Shrinker<Draft>): void {
    if (!trial || this.isExplained(trial, symptom)) return;
    if (this.counterexamples.some((known) => known.trial.entry.name === trial.entry.name)) return;
    this.counterexamples.push({ trial, isMinimal });
    this.onCounterexample({ trial, isMinimal });
  }

  private isNew(trial: Trial, symptom: Symptom): boolean {
    const timed = trial.planned?.case.timingSensitive && symptom.kind !== ERRORED;
    if (timed && (this.falseAlarms.get(symptom.kind) ?? 0) >= MAX_FALSE_ALARMS) return false;
    return (this.shrunk.get(keyOf(symptom)) ?? 0) < MAX_SHRINKS && !this.isExplained(trial, symptom);
  }

  /** A known case has this symptom on this pair and transport, and the trial's draft subsumes that case's. */
  private isExplained({ draft }: Trial, symptom: Symptom): boolean {
    return this.counterexamples.some(({ trial }) => isAmong(symptom, trial.symptoms) && subsumes(draft, trial.draft));
  }

  private isBefore({ share, mostMs }: TimeMargin): boolean {
    const { durationMs } = this.bounds;
    return this.elapsedMs < durationMs - Math.min(share * durationMs, mostMs);
  }
}

/** It depends on nothing but its arguments, so a longer exploration begins with the cases of a shorter one. */
export async function draftAt<Draft extends object>(
  generator: CaseGenerator<Draft>,
  seed: number,
  index: number,
): Promise<JsonObject> {
  const own = hash("sha256", `${seed} ${index}`, "buffer").readInt32BE();
  const playable = generator.drafts.filter((draft) => generator.isPlayable(draft));
  const [draft] = await sample(playable, { seed: own, numRuns: 1, plugins: [unbiased()] });
  return withoutUndefined(draft ?? generator.plainest);
}

/** A broken rule takes one run to see, and its differences of parity mostly follow from it. */
function brokenRulesFirst(a: Symptom, b: Symptom): number {
  return Number(a.partner !== undefined) - Number(b.partner !== undefined);
}

function firstOfEach(candidates: Candidate[], key: (candidate: Candidate) => string): Candidate[] {
  return [...Map.groupBy(candidates, key).values()].map(([first]) => first);
}

/** On another transport of the same programs, it has either been explained or been a false alarm too. */
function isSameCandidate(a: Candidate, b: Candidate): boolean {
  const [ours, theirs] = [a, b].map(({ symptom: { kind, at } }) => [kind, at.client, at.server].join("\n"));
  return a.trial === b.trial && ours === theirs;
}

function increment(counts: Map<string, number>, key: string): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}
