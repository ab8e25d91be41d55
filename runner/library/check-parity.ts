import { AssertionError } from "node:assert";
import { fileURLToPath } from "node:url";
import { Judge } from "../judge/judge.js";
import { failOnExit } from "../process/early-exit.js";
import { Secrets } from "../recording/secrets/secrets.js";
import { MemoryRecording } from "../recording/storage/memory-recording.js";
import { buildRules } from "../session/rules.js";
import { runSession } from "../session/session.js";
import { checkOptions, type ParityOptions } from "./parity-options.js";
import type { ParityResult } from "./parity-result.js";
import { scenarioSubject } from "./subject.js";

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
  const secrets = new Secrets();
  const subject = scenarioSubject(name, options, secrets);
  const rules = await buildRules({ waivers: waiverPath(options) || undefined });
  for (const value of options.secrets ?? []) secrets.add(String(value ?? ""));
  secrets.learnEnvironment(process.env);
  const recording = new MemoryRecording(subject.cases, secrets);
  const cases = subject.cases.map((planned) => ({ planned, subject }));
  const judgement = await runSession(cases, recording, () => new Judge(rules));
  return { ...judgement, attempts: recording.readCase(0).attempts };
}

function waiverPath({ waivers }: Pick<ParityOptions, "waivers">): string | undefined {
  return waivers instanceof URL ? fileURLToPath(waivers) : waivers;
}
