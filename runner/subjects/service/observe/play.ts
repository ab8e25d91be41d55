import type { Transport } from "@connectrpc/connect";
import { orTimedOut, TIMED_OUT } from "../../../process/wait.js";
import type { Observation } from "../../../recording/observation.js";
import type { Outcome } from "../../../recording/records.js";
import type { Telemetry } from "../../../recording/telemetry.js";
import { Recorder, type RecorderOptions } from "./recorder.js";
import { snapshotResult } from "./result.js";
import type { TransportSession } from "./transport-factory.js";

/** What a scenario is given. */
export interface Stage<Context = unknown> {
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

export interface Play<Context = unknown> extends RecorderOptions {
  open(): TransportSession<Context> | Promise<TransportSession<Context>>;
  scenario(stage: Stage<Context>): unknown;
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
export function playScenario<Context>(play: Play<Context>): Promise<Outcome> {
  return openAndPlay(play).catch(errored);
}

async function openAndPlay<Context>(play: Play<Context>): Promise<Outcome> {
  const limitMs = play.setUpTimeoutMs ?? play.timeoutMs;
  const opening = during("opening the transport", () => play.open());
  const session = await orTimedOut(limitMs, opening);
  if (session === TIMED_OUT) {
    opening.then((late) => late.close?.()).catch(() => {});
    throw new Error(`the transport did not open within ${limitMs} ms`);
  }
  if (typeof session?.transport?.unary !== "function") {
    throw new Error("the transport's factory must give { transport, context, close }, with a Connect transport");
  }
  const outcome = await record(play, session).catch(errored);
  const closing = during("closing the transport", () => session.close?.());
  const closed = await orTimedOut(limitMs, closing).catch((reason: unknown) => {
    // An earlier failure is the likelier cause, and the more useful message.
    if (outcome.kind === "observed") throw reason;
  });
  if (closed === TIMED_OUT && outcome.kind === "observed") {
    throw new Error(`the transport did not close within ${limitMs} ms`);
  }
  return outcome;
}

async function record<Context>(play: Play<Context>, session: TransportSession<Context>): Promise<Outcome> {
  const recorder = new Recorder(session, play);
  const over = new AbortController();
  const stage: Stage<Context> = {
    transport: recorder.transport(),
    step: (name) => recorder.transport(name),
    unrecorded: recorder.unrecorded(),
    context: session.context as Context,
    signal: over.signal,
  };
  try {
    const playing = during("the scenario", () => play.scenario(stage));
    const result = await orTimedOut(play.timeoutMs, playing).catch((reason: unknown) => {
      if (!recorder.exceededTransport) throw reason;
    });
    if (recorder.exceededTransport) return { kind: "refused", message: "it carries no bidirectional streams" };
    if (result === TIMED_OUT) return { kind: "hung", waitedMs: play.timeoutMs };
    const observation = await observe(recorder, result, session.context !== undefined);
    if (play.telemetry) observation.telemetry = await play.telemetry();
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
