// Takes workloads from their plan to a judgement: record, drive, repeat what is in doubt, judge.
import { join } from "node:path";
import packageJson from "../../package.json" with { type: "json" };
import { Judge } from "../judge/judge.js";
import type { PlanEntry } from "../plan/runs/accounting.js";
import { takeShard } from "../plan/runs/shard.js";
import { temporaryFolder } from "../process/temporary-folder.js";
import { describeSchemas } from "../recording/descriptors.js";
import { FORMAT, FORMAT_VERSION, type Header, type RunDescription, type Shard } from "../recording/header.js";
import type { Pace, PlannedCase, RunRecord } from "../recording/records.js";
import { Secrets } from "../recording/secrets/secrets.js";
import { LiveRecording } from "../recording/storage/live-recording.js";
import type { Report } from "../report/common/report.js";
import type { Progress } from "../report/terminal/progress.js";
import { judgeRecordings } from "./judging.js";
import type { Repeat } from "./repeats.js";
import { settle } from "./settle.js";
import type { Sink, Workload } from "./subject.js";

export interface SessionOptions {
  /** Where to keep the recording. */
  record?: string;
  /** As typed: `2/4`. */
  shard?: string;
  secrets?: Secrets;
  progress?: Progress;
}

/** Where a run belongs. */
interface Home {
  run: RunRecord;
  caseIndex: number;
  workload: Workload;
}

export async function runSession(
  workloads: Workload[],
  description: RunDescription,
  options: SessionOptions,
): Promise<Report> {
  const whole = workloads.flatMap((workload) => workload.cases.map((planned) => ({ planned, workload })));
  const shard =
    options.shard === undefined
      ? undefined
      : takeShard(
          whole.map(({ planned }) => planned),
          options.shard,
        );
  const cases = shard ? shard.positions.flatMap((position) => whole[position] ?? []) : whole;
  const schemas = workloads.flatMap((workload) => workload.schemas);
  const plan = cases.map(({ planned }) => planned);
  const recording = startRecording({ plan, schemas, shard }, description, options);
  return new Session(cases, recording, options.progress).run(workloads);
}

/** Writes the header and the plan. */
export function startRecording(
  { plan, schemas, shard }: { plan: PlanEntry[]; schemas: Workload["schemas"]; shard?: Shard },
  description: RunDescription,
  options: SessionOptions,
): LiveRecording {
  const header: Header = {
    format: FORMAT,
    version: FORMAT_VERSION,
    toolVersion: packageJson.version,
    node: process.versions.node,
    platform: process.platform,
    startedAt: new Date().toISOString(),
    caseCount: plan.length,
    shard,
    ...description,
    descriptors: options.record ? describeSchemas(schemas) : "",
  };
  const { secrets = new Secrets() } = options;
  for (const { sentHeaders = [] } of plan) secrets.learnHeaders(sentHeaders);
  // The judge reads from a file whether or not one is kept, so that memory does not grow with the run.
  const spool = join(temporaryFolder("recording"), "recording.jsonl");
  return new LiveRecording(spool, header, plan, secrets, options.record);
}

class Session {
  private readonly homes = new Map<string, Home>();
  private readonly began = performance.now();

  constructor(
    cases: { planned: PlannedCase; workload: Workload }[],
    private readonly recording: LiveRecording,
    private readonly progress: Progress | undefined,
  ) {
    for (const [caseIndex, { planned, workload }] of cases.entries()) {
      for (const run of planned.runs) if (!run.skipped) this.homes.set(run.name, { run, caseIndex, workload });
    }
  }

  async run(workloads: Workload[]): Promise<Report> {
    const { recording } = this;
    const { header } = recording;
    const rules = { ...header.rules, oneShard: header.shard !== undefined };
    const judge = new Judge(rules);
    let repeated: boolean;
    try {
      await this.drive([...this.homes.values()], "full");
      repeated = await this.settle(judge);
    } finally {
      await Promise.all(workloads.map((workload) => workload.close(this.sink("full"))));
      this.progress?.end();
    }
    const durationMs = Math.round(performance.now() - this.began);
    this.recording.end(durationMs);
    // Repeats settle cases out of order, and the findings have to be those that `report` gives.
    return repeated
      ? judgeRecordings([recording], rules)
      : { header: recording.header, judgement: judge.finish(recording.faults), durationMs };
  }

  /** Offers the judge every case until it has taken them all. Says whether any run had to be repeated. */
  private async settle(judge: Judge): Promise<boolean> {
    const { recording } = this;
    const offer = (index: number): Repeat[] => {
      const { planned, attempts } = recording.readCase(index);
      return judge.offer(planned, attempts);
    };
    const homesOf = (runs: RunRecord[]): Home[] => runs.flatMap(({ name }) => this.homes.get(name) ?? []);
    return settle([...recording.cases.keys()], offer, (runs, pace) => this.drive(homesOf(runs), pace));
  }

  private async drive(homes: Home[], pace: Pace): Promise<void> {
    this.progress?.begin(pace, homes.length);
    const sink = this.sink(pace);
    const tasks = [...Map.groupBy(homes, ({ workload }) => workload)].map(
      ([workload, own]) =>
        () =>
          workload.drive(
            own.map(({ run }) => run),
            pace,
            sink,
          ),
    );
    if (pace === "full") await Promise.all(tasks.map((task) => task()));
    else for (const task of tasks) await task();
  }

  private sink(pace: Pace): Sink {
    return {
      attempt: ({ name }, outcome) => {
        const home = this.homes.get(name);
        if (home) this.recording.addAttempt(home.caseIndex, { run: name, pace, outcome });
        this.progress?.advance();
      },
      fault: (message) => this.recording.addFault(message),
      notice: (message) => this.progress?.notice(message),
    };
  }
}
