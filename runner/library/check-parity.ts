import { AssertionError } from "node:assert";
import { fileURLToPath } from "node:url";
import type { Judgement } from "../judge/findings/finding.js";
import { Judge } from "../judge/judge.js";
import { failOnExit } from "../process/early-exit.js";
import type { Attempt, Outcome, PlannedCase, RunRecord } from "../recording/records.js";
import { Secrets } from "../recording/secrets/secrets.js";
import type { Repeat } from "../session/repeats.js";
import { playScenario } from "../subjects/service/observe/play.js";
import type { TransportFactory } from "../subjects/service/observe/transport-factory.js";
import { collectInMemory } from "../subjects/service/telemetry/in-memory.js";
import { checkOptions, chosenTransports, type ParityOptions, serviceOf } from "./parity-options.js";

const DEFAULT_TIMEOUT_MS = 5000;

export interface ParityResult extends Judgement {
  /** What was recorded, with secrets replaced. `run` is the name of the transport. */
  attempts: Attempt[];
}

/** Scenarios take turns: telemetry is global, and one test's load must not run down another's clock. */
let lastTurn: Promise<unknown> = Promise.resolve();

/** Plays the scenario on every transport and judges it. Rejects for wrong options, and not for findings. */
export function checkParity<Context = unknown>(name: string, options: ParityOptions<Context>): Promise<ParityResult> {
  const turn = lastTurn.then(() => playAndJudge(name, options));
  lastTurn = turn.catch(() => {});
  return turn;
}

/** Like `checkParity`, and rejects with the findings as text unless all held. */
export async function assertParity<Context = unknown>(
  name: string,
  options: ParityOptions<Context>,
): Promise<ParityResult> {
  const result = await checkParity(name, options);
  if (result.green) return result;
  const { failureText } = await import("./parity-text.js");
  throw new AssertionError({ message: failureText(result, waiverPath(options)), stackStartFn: assertParity });
}

async function playAndJudge<Context>(name: string, options: ParityOptions<Context>): Promise<ParityResult> {
  using _guard = failOnExit();
  checkOptions(options);
  const transports = chosenTransports(options);
  const path = waiverPath(options);
  const judge = new Judge({
    waivers: path ? (await import("../judge/waivers/waiver-file.js")).readWaiverFile(path) : [],
  });
  const secrets = new Secrets();
  for (const value of options.secrets ?? []) secrets.add(String(value ?? ""));
  secrets.learnEnvironment(process.env);
  const play = player(options, secrets);

  const runs: RunRecord[] = [];
  const attempts: Attempt[] = [];
  for (const [transport, factory] of transports) {
    const outcome = await play(transport, factory);
    const skipped = outcome.kind === "refused" ? outcome.message : undefined;
    runs.push({ name: transport, at: { transport }, skipped });
    if (!skipped) attempts.push({ run: transport, pace: "full", outcome });
  }

  const { normalisers } = options;
  const comparedHeaders = options.compareHeaders?.map((header) => header.toLowerCase());
  const planned: PlannedCase = {
    case: { name, suite: name, subject: name, normalisers, comparedHeaders, timingSensitive: false },
    runs,
  };
  // A later attempt may reveal as a credential what an earlier one holds.
  const hidden = (): Attempt[] => attempts.map((each) => ({ ...each, outcome: secrets.hideIn(each.outcome, false) }));
  const offer = (): Repeat[] => judge.offer(planned, hidden());
  for (let repeats = offer(); repeats.length > 0; repeats = offer()) {
    for (const [transport, factory] of transports) {
      const pace = repeats.find(({ run }) => run.name === transport)?.pace;
      if (pace) attempts.push({ run: transport, pace, outcome: await play(transport, factory) });
    }
  }
  const alone = runs.filter(({ skipped }) => !skipped).length === 1;
  return {
    ...judge.finish(alone ? ["only one transport could play the scenario, so nothing was compared"] : []),
    attempts: hidden(),
  };
}

function player<Context>(
  options: ParityOptions<Context>,
  secrets: Secrets,
): (name: string, factory: TransportFactory<Context>) => Promise<Outcome> {
  return async (name, factory) => {
    const outcome = await playScenario<Context>({
      telemetry: options.telemetry ? await collectInMemory() : undefined,
      open: () => factory(serviceOf(options)),
      scenario: (stage) => locatingErrors(() => options.scenario({ ...stage, name })),
      timeoutMs: options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
      setUpTimeoutMs: Math.max(options.timeoutMs ?? 0, DEFAULT_TIMEOUT_MS),
      registry: options.registry,
      secrets,
    });
    secrets.learnFrom(outcome, false);
    return outcome;
  };
}

/** An outcome keeps only an error's message, so the line of the test that threw goes into that. */
async function locatingErrors(scenario: () => unknown): Promise<unknown> {
  try {
    return await scenario();
  } catch (reason) {
    if (!(reason instanceof Error)) throw reason;
    const frames = reason.stack?.match(/^ +at .*:\d+:\d+\)?$/gm) ?? [];
    const own = frames.find((frame) => !/node_modules|\bnode:/.test(frame));
    throw own ? new Error(`${reason.message}\n${own}`) : reason;
  }
}

function waiverPath({ waivers }: Pick<ParityOptions, "waivers">): string | undefined {
  return waivers instanceof URL ? fileURLToPath(waivers) : waivers;
}
