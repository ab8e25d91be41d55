import type { Registry } from "@bufbuild/protobuf";
import { LONGEST_TIMER_MS } from "../contract/constants.js";
import type { UserNormaliser } from "../recording/records.js";
import { type BuiltInTransportName, builtInTransports } from "../subjects/service/observe/built-in-transports.js";
import type { ScenarioInput } from "../subjects/service/observe/play.js";
import type { Service, TransportFactory } from "../subjects/service/observe/transport-factory.js";

export interface ScenarioArguments<Context = unknown> extends ScenarioInput<Context> {
  /** The name of the transport that the scenario is being played on. */
  name: string;
}

export interface ParityOptions<Context = unknown> extends Partial<Service> {
  /** Played once on each transport, and again where there is a difference to confirm. What it returns is compared too. */
  scenario: (input: ScenarioArguments<Context>) => unknown;
  /** Some of the built-in transports, or a factory for each name. By default all six built-in ones. */
  transports?: readonly BuiltInTransportName[] | Readonly<Record<string, TransportFactory<Context>>>;
  /** Also compare OpenTelemetry spans and metrics. */
  telemetry?: boolean;
  /** Masks and other normalisers, each with its reason. */
  normalisers?: UserNormaliser[];
  /** Headers to compare although they usually belong to the transport, such as `vary`, `host` and those of CORS. */
  compareHeaders?: readonly string[];
  /** A waiver file. A relative path starts at the working directory. */
  waivers?: string | URL;
  /** Values to keep out of results and messages, besides the credentials that are recognised. */
  secrets?: readonly (string | number | undefined)[];
  /** Types of error details and `Any` fields that the service's own schema does not import. */
  registry?: Registry;
  /** The limit for the scenario on each transport. By default 5000. */
  timeoutMs?: number;
}

const OPTION_NAMES: Record<keyof ParityOptions, true> = {
  routes: true,
  interceptors: true,
  clientInterceptors: true,
  routerOptions: true,
  transportOptions: true,
  scenario: true,
  transports: true,
  telemetry: true,
  normalisers: true,
  compareHeaders: true,
  waivers: true,
  secrets: true,
  registry: true,
  timeoutMs: true,
};

const NORMALISER_KINDS = ["mask", "id", "header", "attribute", "label", "metric", "text"];

/** Test runners strip types without checking them, and a misspelt option would quietly check less. */
export function checkOptions<Context>(options: ParityOptions<Context>): void {
  const unknown = Object.keys(options).find((key) => !Object.hasOwn(OPTION_NAMES, key));
  if (unknown) throw new TypeError(`unknown option \`${unknown}\`; the options are ${listed(OPTION_NAMES)}`);
  if (typeof options.scenario !== "function") throw new TypeError("`scenario` must be a function");
  const { timeoutMs = 1 } = options;
  if (!(timeoutMs > 0 && timeoutMs <= LONGEST_TIMER_MS)) {
    throw new TypeError(`\`timeoutMs\` must be from 1 to ${LONGEST_TIMER_MS}, and is ${timeoutMs}`);
  }
  for (const key of ["secrets", "compareHeaders"] as const) {
    if (!Array.isArray(options[key] ?? [])) throw new TypeError(`\`${key}\` must be a list`);
  }
  options.normalisers?.forEach(checkNormaliser);
}

function checkNormaliser({ reason, ...rule }: UserNormaliser, index: number): void {
  const [[kind = "", value] = [], ...others] = Object.entries(rule);
  if (others.length > 0 || !NORMALISER_KINDS.includes(kind) || typeof value !== "string" || value === "") {
    throw new TypeError(`normalisers[${index}] needs a string for exactly one of ${NORMALISER_KINDS.join(", ")}`);
  }
  if (!reason?.trim()) throw new TypeError(`normalisers[${index}] needs a \`reason\``);
  if (kind === "text") new RegExp(value);
}

export function chosenTransports<Context>({
  transports = builtInTransports,
}: ParityOptions<Context>): Map<string, TransportFactory<Context>> {
  const chosen = new Map<string, TransportFactory<Context>>(
    Array.isArray(transports)
      ? transports.map((name: BuiltInTransportName) => [name, builtInTransports[name]])
      : Object.entries(transports),
  );
  for (const [name, factory] of chosen) {
    if (typeof factory === "function") continue;
    throw new TypeError(`the transport \`${name}\` has no factory; the built-in ones are ${listed(builtInTransports)}`);
  }
  if (chosen.size < 2) throw new TypeError("`transports` must name at least two, or there is nothing to compare");
  return chosen;
}

export function serviceOf<Context>(options: ParityOptions<Context>): Service {
  const { routes = missingRoutes, interceptors, clientInterceptors, routerOptions, transportOptions } = options;
  return { routes, interceptors, clientInterceptors, routerOptions, transportOptions };
}

/** A framework's own factories may need no routes, so their absence is an error only once they are used. */
function missingRoutes(): never {
  throw new TypeError("the option `routes` is missing");
}

function listed(names: object): string {
  return Object.keys(names).join(", ");
}
