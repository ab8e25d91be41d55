// Judges recordings as they stand: one whole run, or the shards of one.
import { InputError } from "../input/input-error.js";
import type { JudgeOptions } from "../judge/deviation.js";
import { Judge } from "../judge/judge.js";
import type { Recording } from "../recording/recording.js";
import type { Report } from "../report/report.js";

/** `changes` replace the rules that the recording was made under. */
export function judgeRecordings(recordings: [Recording, ...Recording[]], changes: JudgeOptions = {}): Report {
  const [{ header }] = recordings;
  const judge = new Judge({ ...header.rules, ...changes });
  // In the order of the whole plan, so that shards give the very findings of one run.
  const cases = recordings
    .flatMap((recording) =>
      recording.cases.map((_, index) => ({
        recording,
        index,
        position: recording.header.shard?.positions[index] ?? index,
      })),
    )
    .sort((a, b) => a.position - b.position);
  for (const { recording, index } of cases) {
    const { planned, attempts } = recording.readCase(index);
    judge.add(planned, attempts);
  }
  const faults = recordings.flatMap(({ faults, incompleteness }) => faults.concat(incompleteness ?? []));
  const durationMs = Math.max(...recordings.map((recording) => recording.durationMs ?? 0));
  return { header, judgement: judge.finish(faults), durationMs };
}

/** Refuses recordings that are not exactly one run. */
export function checkOneRun(recordings: [Recording, ...Recording[]]): void {
  const [first] = recordings;
  const { shard } = first.header;
  if (!shard && recordings.length === 1) return;
  const seen = new Map<number, string>();
  for (const { path, header } of recordings) {
    if (!header.shard) throw new InputError(`${path} is a whole run and not a shard; report on it alone`);
    if (header.shard.plan !== shard?.plan || header.shard.count !== shard.count) {
      throw new InputError(`${path} is a shard of another plan than ${first.path}`);
    }
    const twin = seen.get(header.shard.index);
    if (twin) throw new InputError(`${twin} and ${path} are both shard ${header.shard.index}/${shard.count}`);
    seen.set(header.shard.index, path);
  }
  const missing = Array.from({ length: shard?.count ?? 0 }, (_, index) => index + 1).filter(
    (index) => !seen.has(index),
  );
  if (missing.length > 0) throw new InputError(`of ${shard?.count} shards, these are missing: ${missing.join(", ")}`);
}
