// The command behind `npm run detection`. docs/detection.md describes it.
import { Argument, Command } from "commander";
import { integer, repeatable } from "../../runner/input/flag-values.js";
import { Slots } from "../../runner/session/scheduler/slots.js";
import { FAULTS } from "./faults/index.js";
import { type FaultScore, FaultScorer, scoreNamedCases } from "./score-faults.js";
import { mutantJobs } from "./score-mutants.js";
import type { Runner } from "./trial.js";

interface CommonFlags {
  jobs: number;
  cache?: string;
}

function scoringCommand(parent: Command, name: string): Command {
  return parent
    .command(name)
    .option("--jobs <n>", "the runs to make at once", integer, 2)
    .option("--cache <folder>", "keep results here; empty it when the runner changes");
}

const runnerArgument = (): Argument => new Argument("[runner...]", "a command with connectconformance's flags");

function runnerOf(command: string[], { cache }: CommonFlags): Runner {
  return { command: command.length > 0 ? command : undefined, cache };
}

/** Prints each score as it comes. */
function runJobs<Score>(
  jobs: (() => Promise<Score>)[],
  width: number,
  line: (score: Score) => string,
): Promise<Score[]> {
  const slots = new Slots(Math.max(width, 1));
  return Promise.all(
    jobs.map(async (job) => {
      const release = await slots.take();
      const score = await job().finally(release);
      console.log(line(score));
      return score;
    }),
  );
}

function printTotals(scores: { outcome: string }[]): void {
  console.log(`\nOf ${scores.length}:`);
  for (const [outcome, group] of Map.groupBy(scores, (score) => score.outcome))
    console.log(`${group.length} ${outcome}`);
}

function faultLine({ fault, outcome, pointers }: FaultScore): string {
  const line = `${outcome.padEnd(20)} ${fault.area}: ${fault.side} ${fault.name}${fault.extensions ? " (run)" : ""}`;
  if (outcome !== "caught elsewhere") return line;
  return [line, ...pointers.slice(0, 5).map(({ cases, paths }) => `${cases[0] ?? ""} at ${paths}`)].join("\n    ");
}

async function scoreFaults(command: string[], flags: CommonFlags & { only: string[]; named?: boolean }): Promise<void> {
  const runner = runnerOf(command, flags);
  if (flags.named && runner.command) throw new Error("--named is for this checkout's runner only");
  const scorer = new FaultScorer(runner);
  const chosen = FAULTS.filter(
    ({ area, side, name }) => !flags.only[0] || flags.only.some((text) => `${area}: ${side} ${name}`.includes(text)),
  );
  if (chosen.length === 0) throw new Error("--only matches no fault");
  const jobs = chosen.map((fault) => () => (flags.named ? scoreNamedCases(fault) : scorer.score(fault)));
  const scores = await runJobs(jobs, flags.jobs, faultLine);
  printTotals(scores);
  const lacking = scores.some(({ outcome }) => outcome !== "caught" && outcome !== "warned");
  if (!runner.command && lacking) process.exitCode = 1;
}

async function scoreMutants(
  side: "client" | "server",
  command: string[],
  flags: CommonFlags & { seed: string; count: number },
): Promise<void> {
  const jobs = await mutantJobs(runnerOf(command, flags), side, flags.seed, flags.count);
  const scores = await runJobs(jobs, flags.jobs, ({ mutant: { place, before, after }, outcome }) =>
    [`${outcome.padEnd(20)} ${place}`, `- ${before.trim()}`, `+ ${after.trim()}`].join("\n    "),
  );
  printTotals(scores);
}

const program = new Command("detection");
scoringCommand(program, "faults")
  .description("score a runner on the planted faults")
  .addArgument(runnerArgument())
  .addOption(repeatable("--only <text>", "take the faults whose line has this text"))
  .option("--named", "run only the cases that each fault names")
  .action(scoreFaults);
scoringCommand(program, "mutants")
  .description("score a runner on mutants of connect-es")
  .addArgument(new Argument("<side>").choices(["client", "server"]))
  .addArgument(runnerArgument())
  .requiredOption("--seed <text>", "decides which mutants are taken")
  .option("--count <n>", "the number of mutants", integer, 60)
  .action(scoreMutants);

// Exiting in good order ends the runs that are under way.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
await program.parseAsync();
