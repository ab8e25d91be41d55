// One run: a scenario, on one side and one transport, against a server that is ready.

import type { Registry } from "@bufbuild/protobuf";
import type { Transport } from "@connectrpc/connect";
import { LONGEST_TIMER_MS } from "../../../contract/constants.js";
import type { Launch } from "../../../process/child.js";
import type { Outcome } from "../../../recording/records.js";
import type { Secrets } from "../../../recording/secrets/secrets.js";
import type { Telemetry } from "../../../recording/telemetry.js";
import type { Host } from "../loading/load-host.js";
import type { TransportSession } from "../observe/transport-factory.js";
import type { HeaderValues, Scenario, Step, Values } from "../scenarios/scenario.js";
import { launchWith } from "../servers/server-command.js";
import type { ServerLease } from "../servers/server-source.js";
import { type StepContext, StepPlayer } from "./steps.js";

const CALLS_LIMIT_MS = 10_000;
const COMMAND_LIMIT_MS = 30_000;

/** What all runs of a service share. */
export interface ServiceContext {
  host: Host;
  hostRegistry: Registry;
  secrets: Secrets;
  /** The values from the environment. */
  values: Values;
  headers: HeaderValues;
  /** Wait for ever, as when a handler is stopped in a debugger. */
  noTimeLimits?: boolean;
  open(transport: string, url: string | undefined): TransportSession | Promise<TransportSession>;
}

export interface Run {
  scenario: Scenario;
  transport: string;
  side?: { name: string; launch: Launch };
}

export async function playRun(shared: ServiceContext, run: Run, lease: ServerLease): Promise<Outcome> {
  const { steps, reset = [] } = run.scenario;
  const timeoutMs = shared.noTimeLimits ? LONGEST_TIMER_MS : run.scenario.timeoutMs;
  const context = contextOf(shared, run, lease);
  const options = { registry: shared.hostRegistry, secrets: shared.secrets };
  const over = new AbortController();
  let player: StepPlayer | undefined;
  let collected: (() => Promise<Telemetry>) | undefined;

  const open = async (): Promise<TransportSession> => {
    const session = await shared.open(run.transport, lease.url);
    try {
      if (reset.length > 0) await playReset(context, shared.host.unrecorded(session, options), reset, over.signal);
      collected = await lease.collect?.(reset.length > 0);
    } catch (error) {
      await session.close?.();
      throw error;
    }
    // With a context, a scenario counts as recorded even if all that it gives is its state.
    return { ...session, close: () => session.close?.(), context: run.transport };
  };
  const outcome = await shared.host.playScenario({
    open,
    scenario: async (stage) => {
      player = new StepPlayer(context, stage, "steps");
      await player.play(steps);
      return player.state;
    },
    telemetry: lease.collect && (() => (collected as () => Promise<Telemetry>)()),
    timeoutMs: timeoutMs ?? usualLimit(steps),
    setUpTimeoutMs: Math.max(timeoutMs ?? 0, usualLimit(reset)),
    ...options,
  });
  over.abort();
  if (outcome.kind === "refused") {
    return { kind: "errored", message: `${run.transport}: ${outcome.message}. Leave it out with \`only\`.` };
  }
  if (outcome.kind !== "observed" || !player?.unmet.length) return outcome;
  const { unmet, cutShort } = player;
  return { ...outcome, observation: { ...outcome.observation, unmet, ...(cutShort && { cutShort }) } };
}

function contextOf(shared: ServiceContext, { transport, side }: Run, { url, tmp, env }: ServerLease): StepContext {
  const { host, hostRegistry, headers } = shared;
  const given = { node: process.execPath, transport, url: url ?? "", tmp: tmp ?? "", side: side?.name ?? "" };
  return {
    values: new Map([...shared.values, ...Object.entries(given)]),
    headers,
    side: side && launchWith(side.launch, given),
    env,
    call: (through, order) => host.makeCall(through, hostRegistry, order),
  };
}

async function playReset(
  context: StepContext,
  transport: Transport,
  reset: Step[],
  signal: AbortSignal,
): Promise<void> {
  const player = new StepPlayer(context, { transport, step: () => transport, unrecorded: transport, signal }, "reset");
  await player.play(reset);
  const [first] = player.unmet;
  if (!first) return;
  const [value, expected] = [first.value, first.expected].map((each) => JSON.stringify(each));
  throw new Error(`${first.path} is ${value}, expected ${expected}${first.note ? ` (${first.note})` : ""}`);
}

function usualLimit(steps: Step[]): number {
  const limits = steps.map((step) =>
    step.kind === "command" ? COMMAND_LIMIT_MS : (step.poll?.limitMs ?? 0) + (step.timeoutMs ?? 0),
  );
  return Math.min(
    limits.reduce((sum, limit) => sum + limit, CALLS_LIMIT_MS),
    LONGEST_TIMER_MS,
  );
}
