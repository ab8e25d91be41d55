// A test's scenario on its transports, as a subject with one case.
import type { Outcome, RunRecord } from "../recording/records.js";
import type { Secrets } from "../recording/secrets/secrets.js";
import type { Subject } from "../session/subject.js";
import { playScenario } from "../subjects/service/observe/play.js";
import type { TransportFactory } from "../subjects/service/observe/transport-factory.js";
import { collectInMemory } from "../subjects/service/telemetry/in-memory.js";
import { chosenTransports, type ParityOptions, serviceOf } from "./parity-options.js";

const DEFAULT_TIMEOUT_MS = 5000;

export function scenarioSubject<Context>(name: string, options: ParityOptions<Context>, secrets: Secrets): Subject {
  const transports = chosenTransports(options);
  const runs: RunRecord[] = [...transports.keys()].map((transport) => ({ name: transport, at: { transport } }));
  const { normalisers } = options;
  const comparedHeaders = options.compareHeaders?.map((header) => header.toLowerCase());
  const playOn = async (transport: string): Promise<Outcome> =>
    playScenario<Context>({
      telemetry: options.telemetry ? await collectInMemory() : undefined,
      open: () => (transports.get(transport) as TransportFactory<Context>)(serviceOf(options)),
      scenario: (input) => locatingErrors(() => options.scenario({ ...input, name: transport })),
      timeoutMs: options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
      setUpTimeoutMs: Math.max(options.timeoutMs ?? 0, DEFAULT_TIMEOUT_MS),
      registry: options.registry,
      secrets,
    });
  return {
    cases: [{ case: { name, suite: name, subject: name, normalisers, comparedHeaders, timingSensitive: false }, runs }],
    schemas: [],
    async play(wanted, pace, sink): Promise<void> {
      for (const run of runs.filter((each) => wanted.includes(each))) {
        const outcome = await playOn(run.name);
        // A scenario is code, so only playing it shows that it needs more than a transport has.
        if (outcome.kind === "refused" && pace === "full") run.skipped = outcome.message;
        else sink.attempt(run, outcome);
      }
    },
    async stop(sink): Promise<void> {
      const played = runs.filter(({ skipped }) => !skipped).length;
      if (played === 1) sink.fault("only one transport could play the scenario, so nothing was compared");
    },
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
