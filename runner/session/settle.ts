import type { Pace, RunRecord } from "../recording/records.js";
import type { Repeat } from "./repeats.js";

/** Judges each case, and repeats the runs that are in doubt, until none is. Says whether any had to be repeated. */
export async function settle<Case>(
  cases: Case[],
  judge: (each: Case) => Repeat[],
  drive: (runs: RunRecord[], pace: Pace) => Promise<void>,
): Promise<boolean> {
  const doubtful = cases.map((each) => ({ each, repeats: judge(each) })).filter(({ repeats }) => repeats.length > 0);
  if (doubtful.length === 0) return false;
  const byPace = Map.groupBy(
    doubtful.flatMap(({ repeats }) => repeats),
    ({ pace }) => pace,
  );
  for (const [pace, repeats] of byPace) {
    const runs = repeats.map(({ run }) => run);
    await drive(runs, pace);
  }
  const open = doubtful.map(({ each }) => each);
  await settle(open, judge, drive);
  return true;
}
