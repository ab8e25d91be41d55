// Tries drafts: writes them as a suite, which is then planned, driven and judged as a user's file would be.
import { createHash } from "node:crypto";
import { YamlFile } from "../../input/yaml/yaml-file.js";
import { judgeCase } from "../../judge/case-judge.js";
import type { Rules } from "../../recording/header.js";
import type { JsonObject } from "../../recording/observation.js";
import type { Attempt, Coordinates, Pace, PlannedCase, RunRecord } from "../../recording/records.js";
import type { Waiver } from "../../recording/waiver.js";
import { type Repeat, repeatsFor } from "../../session/repeats.js";
import { settle } from "../../session/settle.js";
import type { Sink, Workload } from "../../session/subject.js";
import type { Target } from "../drafts/generator.js";
import { suiteText } from "../drafts/suite-text.js";
import { AlikeWaivers, exactWaivers } from "./alike-waivers.js";
import { ERRORED, placeOf, type Symptom, symptomsOf } from "./symptoms.js";

export interface Trial {
  draft: JsonObject;
  /** The case as the suite file has it. */
  entry: JsonObject;
  /** Absent if none of the programs can play it. */
  planned?: PlannedCase;
  attempts: Attempt[];
  symptoms: Symptom[];
  waivers: Waiver[];
  /** It has no expectation, and none of its runs had another to be compared with. */
  unjudged?: boolean;
}

export interface Conditions {
  /** Only the runs in these places are made. */
  places?: Coordinates[];
  /** Repeat what is in doubt, as `run` does. */
  confirm?: boolean;
  /** No other order's calls are made meanwhile. */
  alone?: boolean;
  /** Its calls wait on timers, so quick orders do not share a round with it. */
  slow?: boolean;
}

interface Order extends Conditions {
  trials: Trial[];
  done(): void;
  fail(error: unknown): void;
}

const NAME_DIGITS = 8;
const MAX_FAULTS = 3;

export class Bench<Draft extends object> {
  /** The first few things that went wrong with the programs themselves. */
  readonly faults: Set<string> = new Set();
  runCount = 0;
  schemas: Workload["schemas"] = [];
  private waiting: Order[] = [];
  private working = false;
  private closed = false;

  constructor(
    private readonly target: Target<Draft>,
    private readonly rules: Rules,
    private readonly notice: Sink["notice"],
  ) {}

  /** Named by its content, so that one case has one name however it was arrived at. */
  entryOf(draft: JsonObject): JsonObject {
    const entry = this.target.entryOf(draft as Draft);
    const digest = createHash("sha256").update(JSON.stringify(entry)).digest("hex").slice(0, NAME_DIGITS);
    return { ...entry, name: `${entry.name}-${digest}` };
  }

  /** Builds what has to be built. */
  async prepare(draft: JsonObject): Promise<void> {
    const workload = await this.target.load(this.suiteFile([this.entryOf(draft)]), this.sink());
    this.schemas = workload.schemas;
  }

  /** One trial per draft. Orders that are placed at the same time share a round. */
  try(drafts: JsonObject[], conditions: Conditions = {}): Promise<Trial[]> {
    const trials = drafts.map((draft) => ({
      draft,
      entry: this.entryOf(draft),
      attempts: [],
      symptoms: [],
      waivers: [],
    }));
    return new Promise((resolve, fail) => {
      this.waiting.push({ ...conditions, trials, done: () => resolve(trials), fail });
      if (!this.working) void this.work();
    });
  }

  /** Orders that are still open are never answered. */
  async close(): Promise<void> {
    const sink = this.sink();
    this.closed = true;
    await this.target.close(sink);
  }

  private async work(): Promise<void> {
    this.working = true;
    for (;;) {
      // Those whose orders have just been answered get to place their next.
      await new Promise(setImmediate);
      const orders = this.nextOrders();
      if (orders.length === 0 || this.closed) break;
      try {
        await this.round(orders);
        if (!this.closed) for (const order of orders) order.done();
      } catch (error) {
        for (const order of orders) order.fail(error);
      }
    }
    this.working = false;
  }

  private nextOrders(): Order[] {
    const first = this.waiting.find(({ slow }) => !slow) ?? this.waiting[0];
    const names = new Set<unknown>();
    const orders = this.waiting.filter((order) => {
      if (first?.alone ? order !== first : order.alone || !order.slow !== !first?.slow) return false;
      // A suite has room for a name once.
      if (order.trials.some(({ entry }) => names.has(entry.name))) return false;
      for (const { entry } of order.trials) names.add(entry.name);
      return true;
    });
    this.waiting = this.waiting.filter((order) => !orders.includes(order));
    return orders;
  }

  private async round(orders: Order[]): Promise<void> {
    const entries = new Map(orders.flatMap(({ trials }) => trials.map(({ entry }) => [entry.name, entry])));
    const workload = await this.target.load(this.suiteFile([...entries.values()]), this.sink());
    const cases = new Map(workload.cases.map((planned) => [planned.case.name.split("/").at(-1), planned]));
    const trials = orders.flatMap((order) =>
      order.trials.flatMap((trial) => {
        const planned = cases.get(String(trial.entry.name));
        cases.delete(String(trial.entry.name));
        trial.planned = planned && narrowed(planned, order);
        return planned ? [trial] : [];
      }),
    );
    const homes = new Map(trials.flatMap((trial) => trial.planned?.runs.map((run) => [run, trial]) ?? []));
    const drive = async (runs: RunRecord[], pace: Pace): Promise<void> => {
      if (this.closed) return;
      const attempt: Sink["attempt"] = (run, outcome) => {
        this.runCount++;
        homes.get(run)?.attempts.push({ run: run.name, pace, outcome });
        if (outcome.kind === "errored" && !this.closed) this.fault(outcome.message);
      };
      await workload.drive(runs, pace, { ...this.sink(), attempt });
    };
    await drive(
      [...homes.keys()].filter(({ skipped }) => !skipped),
      "full",
    );
    if (this.closed) return;
    await settle(trials, (trial) => this.judge(trial), drive);
    // A program that has been given up stays so for the life of its workload.
    if (trials.some(({ symptoms }) => symptoms.some(({ kind }) => kind === ERRORED)))
      await this.target.close(this.sink());
  }

  private judge(trial: Trial): Repeat[] {
    if (!trial.planned || this.closed) return [];
    const judged = judgeCase(trial.planned, trial.attempts, new AlikeWaivers(this.rules.waivers), this.rules);
    [trial.symptoms, trial.waivers] = [symptomsOf(judged), exactWaivers(judged)];
    const { record, notCompared, subjects } = judged;
    trial.unjudged = !record.expectation && subjects.size > 0 && notCompared === subjects.size;
    return trial.symptoms.length > 0 ? repeatsFor(judged) : [];
  }

  private suiteFile(entries: JsonObject[]): YamlFile {
    return new YamlFile("the generated suite", suiteText(this.target.suiteOf(entries)));
  }

  private sink(): Sink {
    // What is cut off in mid-call has every right to complain.
    const cutOff = this.working && this.closed;
    return { attempt: () => {}, fault: (message) => cutOff || this.fault(message), notice: this.notice };
  }

  private fault(message: string): void {
    if (this.faults.size < MAX_FAULTS) this.faults.add(message);
  }
}

function narrowed({ case: record, runs }: PlannedCase, { places, confirm }: Conditions): PlannedCase {
  const wanted = places?.map(placeOf);
  return {
    case: confirm ? record : { ...record, neverRepeat: true },
    runs: runs.filter(({ at }) => wanted?.includes(placeOf(at)) ?? true),
  };
}
