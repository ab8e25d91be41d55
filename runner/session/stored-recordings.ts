// Judges recordings as they stand: one whole run, or the shards of one.
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../input/input-error.js";
import { Judge } from "../judge/judge.js";
import type { Header, Rules } from "../recording/header.js";
import type { Recording } from "../recording/storage/recording.js";
import type { Report } from "../report/common/report.js";

/** By the `rules` that the first was made under, unless others are given. */
export function judgeRecordings(recordings: [Recording, ...Recording[]], rules?: Rules): Report {
  const [{ header }] = recordings;
  const judge = new Judge(rules ?? header.rules);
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
  for (const { recording, index } of cases) judge.add(recording.readCase(index));
  const faults = recordings.flatMap(({ faults, incompleteness }) => faults.concat(incompleteness ?? []));
  const durationMs = Math.max(...recordings.map((recording) => recording.durationMs ?? 0));
  return { header, judgement: judge.finish(faults), durationMs };
}

/** Refuses recordings that are not exactly one run. They need not agree on what `changed` replaces in their rules. */
export function checkOneRun(recordings: [Recording, ...Recording[]], changed: (rules: Rules) => Rules): void {
  const [first] = recordings;
  const { shard } = first.header;
  if (!shard && recordings.length === 1) return;
  const seen = new Map<number, string>();
  for (const { path, header } of recordings) {
    if (!header.shard) throw new InputError(`${path} is a whole run and not a shard; report on it alone`);
    if (header.shard.plan !== shard?.plan || header.shard.count !== shard.count) {
      throw new InputError(
        `${path} is a shard of another plan than ${first.path}: their cases, runs or number of shards differ`,
      );
    }
    const [ours, theirs] = [termsOf(header, changed(header.rules)), termsOf(first.header, changed(first.header.rules))];
    const term = Object.keys(ours).find((key) => !isDeepStrictEqual(ours[key], theirs[key]));
    if (term) throw new InputError(`${path} and ${first.path} are not shards of one run: they differ in ${term}`);
    const twin = seen.get(header.shard.index);
    if (twin) throw new InputError(`${twin} and ${path} are both shard ${header.shard.index}/${shard.count}`);
    seen.set(header.shard.index, path);
  }
  const missing = Array.from({ length: shard?.count ?? 0 }, (_, index) => index + 1).filter(
    (index) => !seen.has(index),
  );
  if (missing.length > 0) throw new InputError(`of ${shard?.count} shards, these are missing: ${missing.join(", ")}`);
}

/** All that the first shard's header says for the others too, under the words that an error has for it. */
function termsOf({ toolVersion, programs, descriptors }: Header, rules: Rules): Record<string, unknown> {
  const { waivers, strict, blindSpots, knownNames: _knownNames, ...others } = rules;
  // Each job may have the same files at other paths.
  const portable = waivers.map((waiver) => ({ ...waiver, source: undefined }));
  return {
    "the version of rpc-parity": toolVersion,
    "their programs, or the versions of those": [programs, blindSpots],
    "their schemas": descriptors,
    "--strict. Give `report` that flag to judge them all by it": strict,
    "their waivers. Give `report` --waivers or --no-waivers to judge them all alike": portable,
    "the flags that they were made with": others,
  };
}
