// Shrinks a case that shows a symptom to the simplest case that still shows it.
import type { Json, JsonObject } from "../../recording/json.js";
import type { CaseGenerator } from "../drafts/generator.js";
import { combined, simpler, weightOf } from "../drafts/tree.js";
import { ERRORED, isAmong, type Symptom } from "./symptoms.js";
import type { Conditions, Trial, TrialRunner } from "./trials.js";

const BATCH_SIZE = 16;

export class Shrinker<Draft extends object> {
  /** The simplest case that has been confirmed so far. */
  confirmed: Trial | undefined;
  /** No case that is one step simpler shows the symptom. */
  isMinimal = false;
  /** Limits a trial to the runs that showed the symptom. */
  private readonly focused: Conditions;
  private readonly refuted = new Set<unknown>();

  constructor(
    private readonly first: Trial,
    readonly symptom: Symptom,
    private readonly generator: CaseGenerator<Draft>,
    private readonly runner: TrialRunner<Draft>,
    private readonly hasTime: () => boolean,
  ) {
    const { at, partner, kind } = symptom;
    this.focused = { only: partner ? [at, partner.at] : [at], alone: kind === ERRORED, slow: isSlow(first) };
  }

  async run(): Promise<void> {
    const { draft } = this.first;
    this.confirmed = await this.confirm(draft, this.focused);
    if (!this.confirmed) return;
    // One call can spoil others, as by breaking their connection, and then a batch misleads.
    for (const batchSize of this.focused.alone ? [1] : [BATCH_SIZE, 1]) {
      const smallest = await this.shrink(batchSize);
      const isMinimal = this.hasTime();
      const everywhere = await this.confirm(smallest.draft, { alone: true, slow: isSlow(smallest) });
      if (everywhere) {
        [this.confirmed, this.isMinimal] = [everywhere, isMinimal];
        return;
      }
    }
    this.confirmed = await this.confirm(draft, { alone: true, slow: this.focused.slow });
  }

  private async shrink(batchSize: number): Promise<Trial> {
    const oneByOne = batchSize === 1 && { alone: true, confirm: true };
    let best = this.first;
    let combination: Json[] = [];
    while (this.hasTime()) {
      const batch = this.untried([...combination, ...simpler(best.draft)], batchSize);
      if (batch.length === 0) break;
      const showing = await this.showing(batch, { ...this.focused, slow: isSlow(best), ...oneByOne });
      const { draft: base } = best;
      // Steps that each keep the symptom mostly keep it together.
      const steps = showing.map(({ draft }) => draft).filter((draft) => !combination.includes(draft));
      const combinationWorked = steps.length < showing.length;
      combination =
        steps.length > 1 && !combinationWorked ? [steps.reduce<Json>((a, b) => combined(base, a, b), base)] : [];
      best = showing.toSorted((a, b) => weightOf(a.draft) - weightOf(b.draft))[0] ?? best;
    }
    return best;
  }

  /** The first of `drafts` that can be played and have not been refuted. */
  private untried(drafts: Json[], most: number): JsonObject[] {
    const chosen = new Map<unknown, JsonObject>();
    for (const draft of drafts as JsonObject[]) {
      if (chosen.size === most) break;
      if (!this.generator.isPlayable(draft as Draft)) continue;
      const { name } = this.runner.entryOf(draft);
      if (!this.refuted.has(name)) chosen.getOrInsert(name, draft);
    }
    return [...chosen.values()];
  }

  private async confirm(draft: JsonObject, conditions: Conditions): Promise<Trial | undefined> {
    return (await this.showing([draft], { ...conditions, confirm: true }))[0];
  }

  private async showing(drafts: JsonObject[], conditions: Conditions): Promise<Trial[]> {
    const trials = await this.runner.try(drafts, conditions);
    const shows = ({ symptoms }: Trial): boolean => isAmong(this.symptom, symptoms);
    for (const trial of trials) if (!shows(trial)) this.refuted.add(trial.entry.name);
    return trials.filter(shows);
  }
}

function isSlow({ planned }: Trial): boolean {
  return planned?.case.timingSensitive ?? false;
}
