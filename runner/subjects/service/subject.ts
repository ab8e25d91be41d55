// A user's service, as a subject whose cases are scenarios.
import type { Launch } from "../../process/child.js";
import { prepareLaunch } from "../../process/launch.js";
import type { Recipe } from "../../process/recipe.js";
import type { Outcome, RunRecord } from "../../recording/records.js";
import type { Secrets } from "../../recording/secrets/secrets.js";
import type { PlayOptions } from "../../session/play-options.js";
import type { Sink, Subject } from "../../session/subject.js";
import { loadHost } from "./loading/load-host.js";
import type { BuiltInTransportName } from "./observe/built-in-transports.js";
import type { NetworkTransportName } from "./observe/network-client.js";
import { playRun, type ServiceContext } from "./play/play-run.js";
import type { ServicePlan } from "./project-services.js";
import type { Values } from "./scenarios/scenario.js";
import { ENVIRONMENT_PREFIX } from "./scenarios/variables.js";
import { atUrl, CommandServers, inThisProcess, type ServerSource } from "./servers/server-source.js";
import type { ConfiguredService } from "./service.js";

const DEFAULT_SERVERS = 4;
const STRAY_ERRORS = ["uncaughtException", "unhandledRejection"] as const;

/** Loads the user's modules and reads the environment, so that what is wrong there is known before anything runs. */
export async function serviceSubject(plan: ServicePlan, secrets: Secrets, options: PlayOptions = {}): Promise<Subject> {
  const { service } = plan;
  const values = environmentValues(plan, secrets);
  for (const secret of service.secrets(values)) secrets.add(secret);
  secrets.learnEnvironment(process.env);
  secrets.learnEnvironment(service.config.server?.env ?? {});
  const url = service.url && checkedUrl(service, service.url(values));
  const host = await loadHost();
  const { registry, hostRegistry } = await service.schema();
  const [routes, own] = [await service.routes(), await service.ownTransports()];
  const open: ServiceContext["open"] = (transport, address) => {
    const factory = own.get(transport);
    if (factory) return factory({ ...routes, url: address });
    return address === undefined
      ? host.builtInTransports[transport as BuiltInTransportName](routes)
      : host.connectTo(transport as NetworkTransportName, address);
  };
  const { noTimeLimits } = options;
  const context = { host, hostRegistry, secrets, values, headers: service.headers(values), noTimeLimits, open };
  const { server } = await service.outline();
  const { telemetry, server: config } = service.config;
  /** A message stands for a side that could not be built. */
  const sides = new Map<Recipe, Launch | string>();
  let servers: ServerSource = url === undefined ? inThisProcess(host, telemetry) : atUrl(url);
  let stopCatching: (() => void) | undefined;
  return {
    cases: plan.cases,
    schemas: [...registry.files],
    async start(runs, sink): Promise<void> {
      if (url === undefined && server && config) {
        const launch = await prepareLaunch(server, "server", sink.notice);
        servers = new CommandServers(launch, config, telemetry, options.maxServers ?? DEFAULT_SERVERS);
      }
      for (const side of new Set(runs.flatMap((run) => plan.plays.get(run)?.side ?? []))) {
        sides.set(side, await prepareLaunch(side, "side", sink.notice));
      }
      if (!service.isRemote) stopCatching = catchStrayErrors(sink);
    },
    async play(runs, pace, sink): Promise<void> {
      const attempt = async (run: RunRecord): Promise<void> => {
        const release = await servers.slots.take();
        const outcome = await outcomeOf(run).catch((error: Error) => errored(error.message));
        release();
        sink.attempt(run, outcome);
      };
      if (pace === "full") await Promise.all(runs.map(attempt));
      else for (const run of runs) await attempt(run);
    },
    async stop(sink): Promise<void> {
      const complaint = await servers.close?.();
      if (complaint) sink.fault(complaint);
      stopCatching?.();
    },
  };

  async function outcomeOf(run: RunRecord): Promise<Outcome> {
    const planned = plan.plays.get(run);
    if (!planned) throw new Error(`${run.name} is no run of this service`);
    const launch = planned.side && sides.get(planned.side);
    if (typeof launch === "string") return errored(launch);
    const side = planned.side && launch && { name: planned.side.name, launch };
    const lease = await servers.lease();
    const outcome = await playRun(context, { ...planned, side, transport: run.at.transport }, lease);
    const failure = await lease.release();
    if (failure !== undefined) return errored(failure);
    const caseName = `${service.name}/${planned.scenario.suite}/${planned.scenario.name}`;
    return outcome.kind === "errored" ? errored(`${caseName}: ${outcome.message}`) : outcome;
  }
}

/** The user's handlers run in this process, and an error that they do not catch must not prevent the report. */
function catchStrayErrors(sink: Sink): () => void {
  const listener = (error: unknown): void =>
    sink.fault(`nothing caught this error while a service ran: ${error instanceof Error ? error.stack : error}`);
  for (const event of STRAY_ERRORS) process.on(event, listener);
  return () => {
    for (const event of STRAY_ERRORS) process.off(event, listener);
  };
}

function errored(message: string): Outcome {
  return { kind: "errored", message };
}

/** A variable has to be set only if a run that is not skipped uses it. */
function environmentValues({ service, plays }: ServicePlan, secrets: Secrets): Values {
  const played = [...plays].flatMap(([run, { scenario }]) => (run.skipped ? [] : [...(scenario.environment ?? [])]));
  const values = new Map<string, string>();
  for (const [name, unset] of new Map([...service.scope.environment, ...played])) {
    const value = process.env[name];
    if (!value?.trim()) throw unset();
    secrets.add(value);
    values.set(ENVIRONMENT_PREFIX + name, value);
  }
  return values;
}

/** The messages leave the URL out, since it may be a secret. */
function checkedUrl(service: ConfiguredService, text: string): string {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.search || url.hash) {
    throw service.errorAt(["url"], "url: expected an address that starts with http:// or https://, with no query.");
  }
  if (url.username || url.password) throw service.errorAt(["url"], "url: put the credentials in `headers`.");
  return text.trim();
}
