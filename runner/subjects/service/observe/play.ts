import type { Transport } from "@connectrpc/connect";
import { orTimedOut, TIMED_OUT } from "../../../process/wait.js";
import type { Observation } from "../../../recording/observation.js";
import type { Outcome } from "../../../recording/records.js";
import type { Telemetry } from "../../../recording/telemetry.js";
import { Recorder, type RecorderOptions } from "./recorder.js";
import { snapshotResult } from "./result.js";
import type { TransportSession } from "./transport-factory.js";

/** What a scenario is given. */
export interface ScenarioInput<Context = unknown> {
  /** Records every call made through it. */
  transport: Transport;
  /** The same, and findings call its calls by this name. */
  step(name: string): Transport;
  /** Reaches the same server and records nothing: for seeding, and for polling. */
  unrecorded: Transport;
  /** What the transport's factory gave. The built-in transports give none. */
  context: Context;
  /** Aborts when the scenario is over or out of time. */
  signal: AbortSignal;
}

interface ScenarioOptions<Context = unknown> extends RecorderOptions {
  open(): TransportSession<Context> | Promise<TransportSession<Context>>;
  scenario(input: ScenarioInput<Context>): unknown;
  /** The limit for the scenario. */
  timeoutMs: number;
  /** The limit for opening the transport, and again for closing it. By default `timeoutMs`. */
  setUpTimeoutMs?: number;
  /** Gives the telemetry, after the handlers have ended and before the transport is closed. */
  telemetry?: () => Promise<Telemetry>;
}

/**
 * Plays a scenario on one transport, and never throws. `refused` means that it opened a bidirectional stream on a
 * transport without them. The outcome still holds the secrets.
 */
export function playScenario<Context>(options: ScenarioOptions<Context>): Promise<Outcome> {
  return openAndPlay(options).catch(errored);
}

async function openAndPlay<Context>(options: ScenarioOptions<Context>): Promise<Outcome> {
  const limitMs = options.setUpTimeoutMs ?? options.timeoutMs;
  const opening = during("opening the transport", () => options.open());
  const connection = await orTimedOut(limitMs, opening);
  if (connection === TIMED_OUT) {
    opening.then((late) => late.close?.()).catch(() => {});
    throw new Error(`the transport did not open within ${limitMs} ms`);
  }
  if (typeof connection?.transport?.unary !== "function") {
    throw new Error("the transport's factory must give { transport, context, close }, with a Connect transport");
  }
  const outcome = await record(options, connection).catch(errored);
  const closing = during("closing the transport", () => connection.close?.());
  const closed = await orTimedOut(limitMs, closing).catch((reason: unknown) => {
    // An earlier failure is the likelier cause, and the more useful message.
    if (outcome.kind === "observed") throw reason;
  });
  if (closed === TIMED_OUT && outcome.kind === "observed") {
    throw new Error(`the transport did not close within ${limitMs} ms`);
  }
  return outcome;
}

async function record<Context>(
  options: ScenarioOptions<Context>,
  connection: TransportSession<Context>,
): Promise<Outcome> {
  const recorder = new Recorder(connection, options);
  const over = new AbortController();
  const input: ScenarioInput<Context> = {
    transport: recorder.transport(),
    step: (name) => recorder.transport(name),
    unrecorded: recorder.unrecorded(),
    context: connection.context as Context,
    signal: over.signal,
  };
  try {
    const playing = during("the scenario", () => options.scenario(input));
    const result = await orTimedOut(options.timeoutMs, playing).catch((reason: unknown) => {
      if (!recorder.exceededTransport) throw reason;
    });
    if (recorder.exceededTransport) return { kind: "refused", message: "it carries no bidirectional streams" };
    if (result === TIMED_OUT) return { kind: "hung", waitedMs: options.timeoutMs };
    const observation = await observe(recorder, result, connection.context !== undefined);
    if (options.telemetry) observation.telemetry = await options.telemetry();
    return { kind: "observed", observation };
  } finally {
    recorder.stop();
    over.abort();
  }
}

async function observe(recorder: Recorder, returned: unknown, hasContext: boolean): Promise<Observation> {
  const result = returned === undefined ? {} : { result: snapshotResult(returned, recorder.registry()) };
  const calls = await recorder.calls();
  // With neither a call nor a context, nothing that the scenario returns can have come from this transport.
  if (calls.length === 0 && !(hasContext && returned !== undefined)) {
    throw new Error("the scenario recorded nothing: it made no call through the `transport` that it was given");
  }
  return { calls, ...result };
}

async function during<T>(activity: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (reason) {
    throw new Error(`${activity} failed: ${messageOf(reason)}`);
  }
}

function errored(reason: unknown): Outcome {
  return { kind: "errored", message: messageOf(reason) };
}

function messageOf(reason: unknown): string {
  return reason instanceof Error ? reason.message : String(reason);
}
