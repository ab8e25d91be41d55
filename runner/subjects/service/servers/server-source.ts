// Where a run finds its server: in this process, behind a URL, or started from a command.
import type { ServerConfig } from "../../../plan/config/service-config.js";
import type { Launch } from "../../../process/child.js";
import type { Telemetry } from "../../../recording/telemetry.js";
import { Slots } from "../../../session/scheduler/slots.js";
import type { Host } from "../loading/load-host.js";
import { whyGone, whyUnreachable } from "./reachability.js";
import { ServerCommand } from "./server-command.js";

/** The longest wait for the exports of a server's start or of a reset, which are thrown away. */
const STRAY_EXPORTS_MS = 400;

/** The server, for the length of one run. */
export interface ServerLease {
  url?: string;
  tmp?: string;
  /** Gives the `env` of a step's command, from the one that the user wrote. */
  env?(own: Launch["env"]): Launch["env"];
  /** Starts collecting, and gives the function that ends it. */
  collect?(afterReset: boolean): Promise<() => Promise<Telemetry>>;
  /** Says what went wrong with the server meanwhile. */
  release(): Promise<string | undefined>;
}

export interface ServerSource {
  /** A run holds one of these. */
  slots: Slots;
  /** The error's message says why there is no server. */
  lease(): Promise<ServerLease>;
  /** Says what went wrong with a server that was kept to the end. */
  close?(): Promise<string | undefined>;
}

/** Telemetry is global, and modules may keep state, so the handlers of all services take turns. */
const IN_THIS_PROCESS = new Slots(1);
/** Two services may name one server. */
const AT_A_URL = new Slots(1);

export function inThisProcess(host: Host, telemetry: boolean): ServerSource {
  const collect = telemetry ? () => host.collectInMemory() : undefined;
  return { slots: IN_THIS_PROCESS, lease: async () => ({ collect, release: async () => undefined }) };
}

export function atUrl(url: string): ServerSource {
  let down: string | undefined;
  const check = async (probe: typeof whyGone): Promise<string | undefined> => {
    // Once is enough: each further try could wait for the whole limit.
    down ??= await probe(url);
    return down && `the server at ${url} cannot be reached: ${down}`;
  };
  const lease = async (): Promise<ServerLease> => {
    const failure = await check(whyUnreachable);
    if (failure) throw new Error(failure);
    return { url, release: () => check(whyGone) };
  };
  return { slots: AT_A_URL, lease };
}

export class CommandServers implements ServerSource {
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
  ) {
    this.slots = new Slots(config.shared ? 1 : maxServers);
  }

  async lease(): Promise<ServerLease> {
    const justStarted = this.kept === undefined;
    const server = this.kept ?? (await this.start());
    const { url, tmp, receiver } = server;
    const collect: ServerLease["collect"] =
      receiver &&
      (async (afterReset) => {
        if (justStarted || afterReset) await receiver.settle({ limitMs: STRAY_EXPORTS_MS });
        receiver.begin();
        return () => receiver.settle().then(() => receiver.take());
      });
    const release = async (): Promise<string | undefined> => {
      const failure = await server.failure();
      this.kept = this.config.shared && !failure ? server : undefined;
      if (this.kept) return undefined;
      await server.stop();
      return failure ?? receiver?.missed();
    };
    return { url, tmp, env: (own) => server.exporting(own), collect, release };
  }

  async close(): Promise<string | undefined> {
    await this.kept?.stop();
    return this.kept?.receiver?.missed();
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
