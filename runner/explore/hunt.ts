// From one sighting of a symptom to the simplest case that shows it.
import type { JsonObject } from "../recording/observation.js";
import type { Bench, Conditions, Trial } from "./bench.js";
import { ERRORED, keyOf, type Symptom } from "./symptoms.js";
import type { Target } from "./target.js";
import { simpler, weightOf } from "./tree.js";

const BATCH_SIZE = 24;

export class Hunt<Draft extends object> {
  /** The simplest case that has been confirmed so far. */
  confirmed: Trial | undefined;
  /** No simpler case next to it shows the symptom. */
  isMinimal = false;
  private readonly near: Conditions;
  private readonly refuted = new Set<unknown>();

  constructor(
    readonly sighting: Trial,
    readonly symptom: Symptom,
    private readonly target: Target<Draft>,
    private readonly bench: Bench<Draft>,
    private readonly hasTime: () => boolean,
  ) {
    const { at, partner, kind } = symptom;
    this.near = { places: partner ? [at, partner] : [at], alone: kind === ERRORED, slow: isSlow(sighting) };
  }

  async run(): Promise<void> {
    const { draft } = this.sighting;
    this.confirmed = await this.firstShowing([draft], { ...this.near, confirm: true });
    if (!this.confirmed) return;
    // One call can spoil others, as by breaking their connection, and then a batch leads astray.
    for (const batchSize of this.near.alone ? [1] : [BATCH_SIZE, 1]) {
      const smallest = await this.shrink(batchSize);
      const isMinimal = this.hasTime();
      const everywhere = await this.firstShowing([smallest.draft], {
        confirm: true,
        alone: true,
        slow: isSlow(smallest),
      });
      if (everywhere) {
        [this.confirmed, this.isMinimal] = [everywhere, isMinimal];
        return;
      }
    }
    this.confirmed = await this.firstShowing([draft], { confirm: true, alone: true, slow: this.near.slow });
  }

  private async shrink(batchSize: number): Promise<Trial> {
    let best = this.sighting;
    while (this.hasTime()) {
      const batch = this.candidates(best, batchSize);
      if (batch.length === 0) break;
      const careful = batchSize === 1 && { alone: true, confirm: true };
      best = (await this.firstShowing(batch, { ...this.near, slow: isSlow(best), ...careful })) ?? best;
    }
    return best;
  }

  /** The simplest of the drafts next to `best` that have not been refuted. */
  private candidates(best: Trial, most: number): JsonObject[] {
    const ranked = (simpler(best.draft) as JsonObject[])
      .map((draft) => ({ draft, weight: weightOf(draft) }))
      .sort((a, b) => a.weight - b.weight);
    const chosen = new Map<unknown, JsonObject>();
    for (const { draft } of ranked) {
      if (chosen.size === most) break;
      if (!this.target.isPlayable(draft as Draft)) continue;
      const { name } = this.bench.entryOf(draft);
      if (!this.refuted.has(name) && !chosen.has(name)) chosen.set(name, draft);
    }
    return [...chosen.values()];
  }

  private async firstShowing(drafts: JsonObject[], conditions: Conditions): Promise<Trial | undefined> {
    const trials = await this.bench.try(drafts, conditions);
    // A failure must not shrink into a mere warning.
    const shows = ({ symptoms }: Trial): boolean =>
      symptoms.some((other) => keyOf(other) === keyOf(this.symptom) && (other.fails || !this.symptom.fails));
    for (const trial of trials) if (!shows(trial)) this.refuted.add(trial.entry.name);
    return trials.find(shows);
  }
}

function isSlow({ planned }: Trial): boolean {
  return planned?.case.timingSensitive ?? false;
}
