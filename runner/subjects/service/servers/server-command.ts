// An ordinary server, started from the user's command.
import { rmSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { ServerConfig } from "../../../plan/config/service-config.js";
import { Child, type Launch } from "../../../process/child.js";
import { expand, type Variables } from "../../../process/recipe.js";
import { temporaryFolder } from "../../../process/temporary-folder.js";
import { within } from "../../../process/wait.js";
import type { OtlpReceiver } from "../telemetry/otlp-receiver.js";
import { freePort } from "./free-port.js";
import { whyGone, whyUnreachable } from "./reachability.js";

const READY_CHECK_MS = 15;
/** A process closes its sockets a moment before its exit is known. */
const EXIT_NOTICE_MS = 1000;
/** Another process can take a free port before the server does. */
const PORT_TAKEN = /EADDRINUSE|address already in use/i;
const PORT_ATTEMPTS = 3;

/** Fills in the variables that differ from run to run. */
export function launchWith(launch: Launch, variables: Variables): Launch {
  const env = Object.entries(launch.env ?? {}).map(([name, value]) => [name, value && expand(value, variables)]);
  return { ...launch, command: launch.command.map((word) => expand(word, variables)), env: Object.fromEntries(env) };
}

export class ServerCommand {
  readonly url: string;
  readonly tmp: string = temporaryFolder("server");
  private readonly child: Child;
  private logged: boolean;

  /** Resolves once the server is ready. The error's message says why it is not. */
  static async start(launch: Launch, { ready, shared }: ServerConfig, telemetry: boolean): Promise<ServerCommand> {
    for (let attempt = 1; ; attempt++) {
      const port = await freePort();
      const receiver = telemetry
        ? await (await import("../telemetry/otlp-receiver.js")).OtlpReceiver.start({ shared })
        : undefined;
      const server = new ServerCommand(launch, port, ready, receiver);
      const failure = await server.untilReady();
      if (failure === undefined) return server;
      await server.stop();
      if (attempt === PORT_ATTEMPTS || !PORT_TAKEN.test(failure)) throw new Error(failure);
    }
  }

  private constructor(
    launch: Launch,
    port: number,
    private readonly ready: ServerConfig["ready"],
    readonly receiver: OtlpReceiver | undefined,
  ) {
    this.url = `http://127.0.0.1:${port}`;
    const own = launchWith(launch, { port: String(port), tmp: this.tmp });
    this.child = new Child({ ...own, env: this.exporting(own.env) });
    this.child.keepStdoutInTail();
    this.logged = ready.log === undefined;
    for (const stream of [this.child.stdout, this.child.stderr]) this.watchLog(stream);
  }

  /** A program's `env`, with the changes that point it at the receiver if there is one. */
  exporting(own: Launch["env"]): Launch["env"] {
    return this.receiver ? replacing(process.env, this.receiver.environment({ ...process.env, ...own })) : own;
  }

  /** How the server ended, if it has. */
  async failure(): Promise<string | undefined> {
    if (this.child.isRunning && (await whyGone(this.url)) === undefined) return undefined;
    const exit = await within(EXIT_NOTICE_MS, this.child.exited);
    return this.child.report(`${exit?.description ?? "stopped listening"} during a scenario`);
  }

  async stop(): Promise<void> {
    await this.child.stop();
    await this.receiver?.close();
    rmSync(this.tmp, { recursive: true, force: true, maxRetries: 3 });
  }

  private watchLog(stream: NodeJS.ReadableStream): void {
    const { log = "" } = this.ready;
    let recent = "";
    stream.on("data", (text: string) => {
      if (this.logged) return;
      recent = recent.slice(-log.length) + text;
      this.logged = recent.includes(log);
    });
  }

  private async untilReady(): Promise<string | undefined> {
    const { child } = this;
    const end = performance.now() + this.ready.limitMs;
    for (;;) {
      if (!child.isRunning) return child.report(`${(await child.exited).description} before it was ready`);
      const lack = await this.whatIsLacking(end);
      if (lack === undefined) return undefined;
      if (performance.now() > end) return child.report(`was not ready within ${this.ready.limitMs} ms: ${lack}`);
      await setTimeout(READY_CHECK_MS);
    }
  }

  private async whatIsLacking(end: number): Promise<string | undefined> {
    const { http, log } = this.ready;
    if (!this.logged) return `it did not print ${JSON.stringify(log)}`;
    if (await whyUnreachable(this.url)) return "it did not listen on ${port} at 127.0.0.1";
    if (http === undefined) return undefined;
    const signal = AbortSignal.timeout(Math.ceil(Math.max(end - performance.now(), EXIT_NOTICE_MS)));
    const response = await fetch(this.url + http, { signal, redirect: "manual" }).catch(() => undefined);
    await response?.body?.cancel();
    return response?.ok ? undefined : `GET ${http} gave ${response?.status ?? "no answer over HTTP/1.1"}`;
  }
}

/** The changes that turn one environment into another. */
function replacing(old: NodeJS.ProcessEnv, wanted: NodeJS.ProcessEnv): Launch["env"] {
  return { ...Object.fromEntries(Object.keys(old).map((name) => [name, undefined])), ...wanted };
}
