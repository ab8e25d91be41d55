// Where a run finds its server: in this process, behind a URL, or started from a command.

import type { ServerConfig } from "../../../plan/config/service-config.js";
import type { Launch } from "../../../process/child.js";
import type { Telemetry } from "../../../recording/telemetry.js";
import { Slots } from "../../../session/scheduler/slots.js";
import type { Sink } from "../../../session/subject.js";
import type { Host } from "../loading/load-host.js";
import { whyGone, whyUnreachable } from "./reach.js";
import { ServerCommand } from "./server-command.js";

/** The longest wait for the exports of a server's start or of a reset, which are thrown away. */
const STRAY_EXPORTS_MS = 400;

/** The server, for the length of one run. */
export interface Visit {
  url?: string;
  tmp?: string;
  /** Gives the `env` of a step's command, from the one that the user wrote. */
  env?(own: Launch["env"]): Launch["env"];
  /** Starts collecting, and gives the function that ends it. */
  collect?(afterReset: boolean): Promise<() => Promise<Telemetry>>;
  /** Says what went wrong with the server meanwhile. */
  leave(): Promise<string | undefined>;
}

export interface Venue {
  /** A run holds one of these. */
  slots: Slots;
  /** The error's message says why there is no server. */
  enter(): Promise<Visit>;
  close?(): Promise<void>;
}

/** Telemetry is global, and modules may keep state, so the handlers of all services take turns. */
const IN_THIS_PROCESS = new Slots(1);
/** Two services may name one server. */
const AT_A_URL = new Slots(1);

export function inThisProcess(host: Host, telemetry: boolean): Venue {
  const collect = telemetry ? () => host.collectInMemory() : undefined;
  return { slots: IN_THIS_PROCESS, enter: async () => ({ collect, leave: async () => undefined }) };
}

export function atUrl(url: string): Venue {
  let down: string | undefined;
  const check = async (probe: typeof whyGone): Promise<string | undefined> => {
    // Once is enough: each further try could wait for the whole limit.
    down ??= await probe(url);
    return down && `the server at ${url} cannot be reached: ${down}`;
  };
  const enter = async (): Promise<Visit> => {
    const failure = await check(whyUnreachable);
    if (failure) throw new Error(failure);
    return { url, leave: () => check(whyGone) };
  };
  return { slots: AT_A_URL, enter };
}

export class CommandVenue implements Venue {
  readonly slots: Slots;
  private kept: ServerCommand | undefined;
  private everStarted = false;
  /** A server that has never started is not waited for again. */
  private startFailure: unknown;

  /** A message in place of the launch says why the server could not be built. */
  constructor(
    private readonly launch: Launch | string,
    private readonly config: ServerConfig,
    private readonly telemetry: boolean,
    maxServers: number,
    private readonly sink: Pick<Sink, "fault">,
  ) {
    this.slots = new Slots(config.shared ? 1 : maxServers);
  }

  async enter(): Promise<Visit> {
    const justStarted = this.kept === undefined;
    const server = this.kept ?? (await this.start());
    const { url, tmp, receiver } = server;
    const collect: Visit["collect"] =
      receiver &&
      (async (afterReset) => {
        if (justStarted || afterReset) await receiver.settle({ limitMs: STRAY_EXPORTS_MS });
        receiver.begin();
        return () => receiver.settle().then(() => receiver.take());
      });
    const leave = async (): Promise<string | undefined> => {
      const failure = await server.failure();
      this.kept = this.config.shared && !failure ? server : undefined;
      if (this.kept) return undefined;
      await server.stop();
      return failure ?? receiver?.missed();
    };
    return { url, tmp, env: (own) => server.exporting(own), collect, leave };
  }

  async close(): Promise<void> {
    await this.kept?.stop();
    const missed = this.kept?.receiver?.missed();
    if (missed) this.sink.fault(missed);
  }

  private async start(): Promise<ServerCommand> {
    if (typeof this.launch === "string") throw new Error(this.launch);
    if (this.startFailure) throw this.startFailure;
    try {
      const server = await ServerCommand.start(this.launch, this.config, this.telemetry);
      [this.everStarted, this.startFailure] = [true, undefined];
      return server;
    } catch (error) {
      if (this.everStarted) throw error;
      this.startFailure ??= error;
      throw this.startFailure;
    }
  }
}
