// A session as a command runs it: on one shard or the whole plan, with a recording on disk.
import { join } from "node:path";
import type { DescFile } from "@bufbuild/protobuf";
import packageJson from "../../package.json" with { type: "json" };
import { Judge } from "../judge/judge.js";
import type { PlanEntry } from "../plan/runs/accounting.js";
import { takeShard } from "../plan/runs/shard.js";
import { temporaryFolder } from "../process/temporary-folder.js";
import { describeSchemas } from "../recording/descriptors.js";
import { FORMAT, FORMAT_VERSION, type Header, type RunDescription, type Shard } from "../recording/header.js";
import { Secrets } from "../recording/secrets/secrets.js";
import { LiveRecording } from "../recording/storage/live-recording.js";
import type { Report } from "../report/common/report.js";
import { type Observer, runSession } from "./session.js";
import type { Subject } from "./subject.js";

export interface RecordingOptions {
  /** Where to keep the recording. */
  record?: string;
  secrets?: Secrets;
}

/** `shard` is as it was typed: `2/4`. */
export async function runRecordedSession(
  subjects: Subject[],
  description: RunDescription,
  options: RecordingOptions & { shard?: string; observer?: Observer } = {},
): Promise<Report> {
  const whole = subjects.flatMap((subject) => subject.cases.map((planned) => ({ planned, subject })));
  const planOf = (some: typeof whole): PlanEntry[] => some.map(({ planned }) => planned);
  const shard = options.shard === undefined ? undefined : takeShard(planOf(whole), options.shard);
  const cases = shard ? shard.positions.flatMap((position) => whole[position] ?? []) : whole;
  const schemas = subjects.flatMap((subject) => subject.schemas);
  const recording = startRecording({ plan: planOf(cases), schemas, shard }, description, options);
  const began = performance.now();
  const newJudge = (): Judge => new Judge(description.rules, shard !== undefined);
  const judgement = await runSession(cases, recording, newJudge, { observer: options.observer });
  const durationMs = Math.round(performance.now() - began);
  recording.end(durationMs);
  return { header: recording.header, judgement, durationMs };
}

/** Writes the header and the plan. */
export function startRecording(
  { plan, schemas, shard }: { plan: PlanEntry[]; schemas: DescFile[]; shard?: Shard },
  description: RunDescription,
  { record, secrets = new Secrets() }: RecordingOptions,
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
    descriptors: record ? describeSchemas(schemas) : "",
  };
  for (const { sentHeaders = [] } of plan) secrets.learnHeaders(sentHeaders);
  // The judge reads from a file whether or not one is kept, so that memory does not grow with the run.
  const spool = join(temporaryFolder("recording"), "recording.jsonl");
  return new LiveRecording(spool, header, plan, secrets, record);
}
