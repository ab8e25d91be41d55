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

interface ScenarioRun {
  scenario: Scenario;
  transport: string;
  side?: { name: string; launch: Launch };
}

export async function playRun(service: ServiceContext, run: ScenarioRun, lease: ServerLease): Promise<Outcome> {
  const { steps, reset = [] } = run.scenario;
  const timeoutMs = service.noTimeLimits ? LONGEST_TIMER_MS : run.scenario.timeoutMs;
  const context = contextOf(service, run, lease);
  const options = { registry: service.hostRegistry, secrets: service.secrets };
  const over = new AbortController();
  let player: StepPlayer | undefined;
  let collected: (() => Promise<Telemetry>) | undefined;

  const open = async (): Promise<TransportSession> => {
    const connection = await service.open(run.transport, lease.url);
    try {
      if (reset.length > 0) await playReset(context, service.host.unrecorded(connection, options), reset, over.signal);
      collected = await lease.collect?.(reset.length > 0);
    } catch (error) {
      await connection.close?.();
      throw error;
    }
    // With a context, a scenario counts as recorded even if all that it gives is its state.
    return { ...connection, close: () => connection.close?.(), context: run.transport };
  };
  const outcome = await service.host.playScenario({
    open,
    scenario: async (input) => {
      player = new StepPlayer(context, input, "steps");
      await player.play(steps);
      return player.state;
    },
    telemetry: lease.collect && (() => (collected as () => Promise<Telemetry>)()),
    timeoutMs: timeoutMs ?? defaultLimitMs(steps),
    setUpTimeoutMs: Math.max(timeoutMs ?? 0, defaultLimitMs(reset)),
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

function contextOf(
  service: ServiceContext,
  { transport, side }: ScenarioRun,
  { url, tmp, env }: ServerLease,
): StepContext {
  const { host, hostRegistry, headers } = service;
  const given = { node: process.execPath, transport, url: url ?? "", tmp: tmp ?? "", side: side?.name ?? "" };
  return {
    values: new Map([...service.values, ...Object.entries(given)]),
    headers,
    side: side && launchWith(side.launch, given),
    env,
    call: (through, spec) => host.makeCall(through, hostRegistry, spec),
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

function defaultLimitMs(steps: Step[]): number {
  const limits = steps.map((step) =>
    step.kind === "command" ? COMMAND_LIMIT_MS : (step.poll?.limitMs ?? 0) + (step.timeoutMs ?? 0),
  );
  return Math.min(
    limits.reduce((sum, limit) => sum + limit, CALLS_LIMIT_MS),
    LONGEST_TIMER_MS,
  );
}
