// `rpc-parity explore`
import { randomInt } from "node:crypto";
import { FoundFile } from "../../explore/found-file.js";
import { explorationText, reportOf } from "../../explore/outcome.js";
import { Exploration } from "../../explore/search/exploration.js";
import { TrialRunner } from "../../explore/search/trials.js";
import { selectForExploring } from "../../explore/selection.js";
import { ensureTemporarySpace } from "../../process/temporary-folder.js";
import { within } from "../../process/wait.js";
import type { Invocation } from "../../recording/header.js";
import type { Secrets } from "../../recording/secrets/secrets.js";
import { count, styleFor } from "../../report/common/text.js";
import { Progress } from "../../report/terminal/progress.js";
import type { ExploreFlags } from "../flags/explore.js";
import { checkOutput, checkOutputs } from "../output/files.js";
import { conclude, invocationOf, playOptionsOf, programRecords, withSecrets } from "./shared-setup.js";

const DEFAULT_DURATION_MS = 60_000;
const SEEDS = 1_000_000;
/** When the time is up, programs get this long to stop by themselves. */
const LEAST_CLOSING_MS = 500;

export function explore(command: string[], flags: ExploreFlags, words: string[]): Promise<void> {
  return withSecrets((secrets) => exploreWith(command, flags, words, secrets));
}

async function exploreWith(command: string[], flags: ExploreFlags, words: string[], secrets: Secrets): Promise<void> {
  const { seed = randomInt(SEEDS), cases = Number.POSITIVE_INFINITY } = flags;
  const durationMs = flags.duration ?? (flags.cases ? Number.POSITIVE_INFINITY : DEFAULT_DURATION_MS);
  const given = { suiteName: `Explored ${seed}`, options: playOptionsOf(flags), secrets };
  checkOutputs(flags);
  ensureTemporarySpace();
  const { generator, programs, ...selection } = await selectForExploring(command, flags, given);
  const file = new FoundFile(flags.output, seed);
  checkOutput(file.path);

  const invocation = replayOf(words, flags, file.path);
  const description = { invocation, programs: programRecords(programs), ...selection };
  const progress = new Progress(process.stderr);
  const runner = new TrialRunner(generator, description.rules, (message) => progress.notice(message));
  const exploration = new Exploration(generator, runner, { seed, cases, durationMs }, ({ trial }) => {
    file.write(generator.suiteOf(exploration.counterexamples.map(({ trial: { entry } }) => entry)));
    progress.notice(`Found ${trial.entry.name}`);
  });
  progress.notice(`Exploring with --seed ${seed}`);
  progress.follow(() => statusOf(exploration));
  try {
    await exploration.run();
  } finally {
    await within(Math.max(LEAST_CLOSING_MS, durationMs - exploration.elapsedMs), runner.close());
    progress.end();
  }
  const report = reportOf(exploration, runner, description, { record: flags.record, secrets });
  const facts = { seed, file: file.path, runCount: runner.runCount };
  await conclude(report, explorationText(report, exploration, facts, styleFor(process.stdout, flags)), flags);
}

/** The command that runs the written file on the same programs. */
function replayOf(words: string[], { mode }: ExploreFlags, file: string): Invocation {
  const { before, after } = invocationOf(words.slice(1));
  return { before: [...(mode === undefined ? ["run"] : []), ...before, "--test-file", file], after };
}

function statusOf({ counts, counterexamples, shrinking, elapsedMs }: Exploration<object>): string {
  const found = `${counterexamples.length} found${shrinking > 0 ? `, shrinking ${shrinking}` : ""}`;
  return `${Math.floor(elapsedMs / 1000)} s: ${count(counts.tried, "case")}, ${found}`;
}
