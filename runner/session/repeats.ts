// The one place that decides which runs have to be made again before their failure counts.
import type { CaseJudgement } from "../judge/case-judge.js";
import type { Cause } from "../judge/findings/causes.js";
import type { JudgedRun } from "../judge/findings/deviation.js";
import { mayBeLate } from "../judge/lateness.js";
import type { Pace, RunRecord } from "../recording/records.js";

interface Repeat {
  run: RunRecord;
  pace: Pace;
}

/** Empty once the case's verdicts are final. Each run is asked for at most twice more, so asking again ends. */
export function repeatsFor({ record, causes }: CaseJudgement): Repeat[] {
  if (record.neverRepeat) return [];
  const doubtful = causes.filter(
    ({ deviations: [first], judgedRuns: [{ run }] }) => !first.waiver && !run.known && first.path !== "outcome",
  );
  const wanted = doubtful.flatMap((cause) => {
    const sides = [...cause.judgedRuns, ...(cause.deviations[0].partners ?? [])];
    const observations = sides.flatMap((judged) => judged.observations);
    return mayBeLate(record, observations) ? withLessLoad(cause) : forStability(cause);
  });
  return [...new Map(wanted.map((repeat) => [repeat.run, repeat])).values()];
}

/** Repeats the runs together with nothing else going on, then one by one until one fails alone too. */
function withLessLoad({ judgedRuns, deviations: [first] }: Cause): Repeat[] {
  // One busy process can disturb many runs alike, so the side that won the vote may be the disturbed one.
  const sides = [judgedRuns, first.partners ?? []];
  const loaded = sides.flat().filter(({ pace }) => pace === "full");
  if (loaded.length > 0) return loaded.map(({ run }) => ({ run, pace: "quiet" }));
  return sides
    .filter((side) => side.every(({ pace }) => pace !== "alone"))
    .flatMap((side) => side.slice(0, 1).map(({ run }) => ({ run, pace: "alone" })));
}

/** A second attempt on each side shows whether the difference belongs to the side at all. */
function forStability({ judgedRuns, deviations: [first] }: Cause): Repeat[] {
  const untried = (side: JudgedRun[]): Repeat[] =>
    side.some(({ attemptCount }) => attemptCount > 1)
      ? []
      : side.slice(0, 1).map(({ run }) => ({ run, pace: "quiet" }));
  return first.kind === "parity" && !first.unstable ? [...untried(judgedRuns), ...untried(first.partners ?? [])] : [];
}
