// Tries drafts: writes them as a suite, which is then planned, played and judged as a user's file would be.
import { hash } from "node:crypto";
import { YamlFile } from "../../input/yaml/yaml-file.js";
import type { CaseJudgement } from "../../judge/case-judge.js";
import { Judge } from "../../judge/judge.js";
import type { CaseWaivers } from "../../judge/waivers/waivers.js";
import type { Rules } from "../../recording/header.js";
import type { JsonObject } from "../../recording/json.js";
import type { Attempt, Coordinates, PlannedCase } from "../../recording/records.js";
import { MemoryRecording } from "../../recording/storage/memory-recording.js";
import type { Waiver } from "../../recording/waiver.js";
import { runSession } from "../../session/session.js";
import type { Sink, Subject } from "../../session/subject.js";
import type { CaseGenerator } from "../drafts/generator.js";
import { suiteText } from "../drafts/suite-text.js";
import { AlikeWaivers, exactWaivers } from "./alike-waivers.js";
import { ERRORED, pairAndTransport, type Symptom, symptomsOf } from "./symptoms.js";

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
  /** Only the runs with the pair and transport of one of these are made. */
  only?: Coordinates[];
  /** Repeat what is in doubt, as `run` does. */
  confirm?: boolean;
  /** No other request's calls are made meanwhile. */
  alone?: boolean;
  /** Its calls wait on timers, so quick requests do not share a round with it. */
  slow?: boolean;
}

interface TrialRequest extends Conditions {
  trials: Trial[];
  done(): void;
  fail(error: unknown): void;
}

const NAME_DIGITS = 8;
const MAX_FAULTS = 3;

export class TrialRunner<Draft extends object> {
  /** The first few things that went wrong with the programs themselves. */
  readonly faults: Set<string> = new Set();
  runCount = 0;
  schemas: Subject["schemas"] = [];
  private waiting: TrialRequest[] = [];
  private working = false;
  private running: Subject | undefined;
  private readonly closing = new AbortController();

  constructor(
    private readonly generator: CaseGenerator<Draft>,
    private readonly rules: Rules,
    private readonly notice: Sink["notice"],
  ) {}

  /** Named by its content, so that one case has one name however it was arrived at. */
  entryOf(draft: JsonObject): JsonObject {
    const entry = this.generator.entryOf(draft as Draft);
    const digest = hash("sha256", JSON.stringify(entry)).slice(0, NAME_DIGITS);
    return { ...entry, name: `${entry.name}-${digest}` };
  }

  /** Builds what has to be built. */
  async prepare(draft: JsonObject): Promise<void> {
    const subject = await this.load([this.entryOf(draft)]);
    const runs = subject.cases.flatMap((planned) => planned.runs.filter(({ skipped }) => !skipped));
    await subject.start?.(runs, this.sink());
    this.schemas = subject.schemas;
  }

  /** One trial per draft. Requests that are made at the same time share a round. */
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

  /** Requests that are still open are never answered. */
  async close(): Promise<void> {
    this.closing.abort();
    await this.stop();
  }

  private get closed(): boolean {
    return this.closing.signal.aborted;
  }

  private async work(): Promise<void> {
    this.working = true;
    for (;;) {
      // Lets the callers that have just been answered make their next request.
      await new Promise(setImmediate);
      const requests = this.nextRequests();
      if (requests.length === 0 || this.closed) break;
      try {
        await this.round(requests);
        if (!this.closed) for (const request of requests) request.done();
      } catch (error) {
        for (const request of requests) request.fail(error);
      }
    }
    this.working = false;
  }

  private nextRequests(): TrialRequest[] {
    const first = this.waiting.find(({ slow }) => !slow) ?? this.waiting[0];
    const names = new Set<unknown>();
    const requests = this.waiting.filter((request) => {
      if (first?.alone ? request !== first : request.alone || !request.slow !== !first?.slow) return false;
      // The names in a suite must be unique.
      if (request.trials.some(({ entry }) => names.has(entry.name))) return false;
      for (const { entry } of request.trials) names.add(entry.name);
      return true;
    });
    this.waiting = this.waiting.filter((request) => !requests.includes(request));
    return requests;
  }

  private async round(requests: TrialRequest[]): Promise<void> {
    const entries = new Map(requests.flatMap(({ trials }) => trials.map(({ entry }) => [entry.name, entry])));
    const subject = await this.load([...entries.values()]);
    const byName = new Map(subject.cases.map((planned) => [planned.case.name.split("/").at(-1), planned]));
    const trials = new Map<string, Trial>();
    const cases = requests.flatMap((request) =>
      request.trials.flatMap((trial) => {
        const planned = byName.get(String(trial.entry.name));
        if (!planned || trials.has(planned.case.name)) return [];
        trial.planned = narrowed(planned, request);
        trials.set(planned.case.name, trial);
        return [{ planned: trial.planned, subject }];
      }),
    );
    const recording = new MemoryRecording(cases.map(({ planned }) => planned));
    const options = { observer: this.sink(), keepRunning: true, signal: this.closing.signal };
    await runSession(cases, recording, () => new TrialJudge(this.rules, trials), options);
    if (this.closed) return;
    for (const [index, trial] of [...trials.values()].entries()) trial.attempts = recording.readCase(index).attempts;
    // A subject never restarts a program that it has given up on, so the next round needs a new subject.
    if (trials.values().some(({ symptoms }) => symptoms.some(({ kind }) => kind === ERRORED))) await this.stop();
  }

  private async load(entries: JsonObject[]): Promise<Subject> {
    const file = new YamlFile("the generated suite", suiteText(this.generator.suiteOf(entries)));
    const subject = await this.generator.load(file, this.running);
    if (subject !== this.running) await this.stop();
    this.running = subject;
    return subject;
  }

  private async stop(): Promise<void> {
    const { running } = this;
    this.running = undefined;
    await running?.stop(this.sink());
  }

  private sink(): Sink {
    const attempt: Sink["attempt"] = (_run, outcome) => {
      this.runCount++;
      if (outcome.kind === "errored" && !this.closed) this.fault(outcome.message);
    };
    return { attempt, fault: (message) => this.fault(message), notice: this.notice };
  }

  private fault(message: string): void {
    if (this.faults.size < MAX_FAULTS) this.faults.add(message);
  }
}

/** Matches waivers by what they accept, and leaves its conclusions in the trials. */
class TrialJudge extends Judge {
  constructor(
    rules: Rules,
    private readonly trials: Map<string, Trial>,
  ) {
    super(rules);
  }

  protected override waiversFor(): CaseWaivers {
    return new AlikeWaivers(this.rules.waivers);
  }

  override keep(judgement: CaseJudgement): void {
    const { record, notCompared, judgedRuns } = judgement;
    const trial = this.trials.get(record.name) as Trial;
    [trial.symptoms, trial.waivers] = [symptomsOf(judgement), exactWaivers(judgement)];
    trial.unjudged = !record.expectation && judgedRuns.size > 0 && notCompared === judgedRuns.size;
  }
}

function narrowed({ case: record, runs }: PlannedCase, { only, confirm }: Conditions): PlannedCase {
  const wanted = only?.map(pairAndTransport);
  return {
    case: confirm ? record : { ...record, neverRepeat: true },
    runs: runs.filter(({ at }) => wanted?.includes(pairAndTransport(at)) ?? true),
  };
}
