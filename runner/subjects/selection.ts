// From the project's config and the flags to the pairs and the plan of `run`.
import { relative, resolve } from "node:path";
import { TRANSPORTS } from "../contract/transports.js";
import { InputError, quote } from "../input/input-error.js";
import { suiteFilesAt } from "../input/suite-paths.js";
import { readYamlFile } from "../input/yaml/yaml-file.js";
import { entryOf } from "../input/yaml/yaml-node.js";
import { callNormalisers, checkNormalisers } from "../plan/config/normalisers.js";
import type { Project } from "../plan/config/project-config.js";
import { noSuchTransport, transportName } from "../plan/config/transport-names.js";
import { byName, Catalogue } from "../plan/implementations/catalogue.js";
import { type Implementation, isReference, type Role } from "../plan/implementations/implementation.js";
import type { Demand, TransportChoice } from "../plan/runs/accounting.js";
import type { RunFilter } from "../plan/runs/filter.js";
import { pairsOf } from "../plan/runs/pairs.js";
import type { CallPlan, Pair } from "../plan/runs/planned-call.js";
import { planRun, type RunPlanOptions } from "../plan/runs/run-plan.js";
import { builtInSuites } from "../plan/suites/built-in-suites.js";
import { readSuites } from "../plan/suites/suite-file.js";
import { missingToolchain } from "../process/toolchain.js";
import type { Where } from "../recording/waiver.js";
import { locationOf, type ServerUrlFlags, serversAt } from "./programs/server-url.js";
import type { ServicePlan } from "./service/project-services.js";

export interface SelectionFlags extends ServerUrlFlags {
  config?: string;
  client: string[];
  server: string[];
  transport: string[];
  testFile: string[];
  all?: boolean;
  matrix?: boolean;
  requireAll?: boolean;
}

export interface ProjectPlan {
  plan: CallPlan;
  programs: Implementation[];
  services: ServicePlan[];
  /** The programs and transports that the project has, selected or not. */
  knownNames: Where;
}

/** The scripted calls and the services' scenarios that the flags select. */
export async function planProject(project: Project, flags: SelectionFlags, filter: RunFilter): Promise<ProjectPlan> {
  const { config } = project;
  checkNormalisers(project);
  const files = flags.testFile.flatMap(suiteFilesAt);
  const scenarioFiles = files.filter((path) => entryOf(readYamlFile(path).root, "scenarios"));
  const callFiles = files.filter((path) => !scenarioFiles.includes(path));
  const namesPrograms = namesAnyProgram(flags);
  if (namesPrograms && scenarioFiles[0]) {
    throw new InputError(`${scenarioFiles[0]}: scenarios run on a service, so leave out --client and --server`);
  }
  const hasServices = Object.keys(config.services).length > 0;
  const listsCalls = config.clients !== undefined || config.servers !== undefined || config.suites.length > 0;
  const wantsCalls = files.length > 0 ? callFiles.length > 0 : namesPrograms || listsCalls || !hasServices;
  const wantsServices = files.length > 0 ? scenarioFiles.length > 0 : hasServices && !namesPrograms;

  const transports = selectTransports(project, flags);
  const selection = { filter, transports, all: flags.all, requireAll: flags.requireAll };
  const demandOn = demandOnSuite(flags);
  const services = wantsServices
    ? await (await import("./service/project-services.js")).planServices(project, selection, scenarioFiles, demandOn)
    : [];
  // The config may name a service's own transport in a run that leaves the services out.
  if (flags.transport.length > 0 || !hasServices || (wantsServices && files.length === 0)) {
    checkTransports(project, flags, transports?.names ?? [], services);
  }
  const { plan, programs, knownNames } = wantsCalls
    ? planCalls(project, { ...flags, testFile: callFiles }, demandOn, { filter, transports })
    : { plan: { cases: [], calls: new Map() }, programs: [], knownNames: {} };
  filter.requireRuns([...plan.cases, ...services.flatMap(({ cases }) => cases)]);
  return {
    plan,
    programs,
    services: services.filter(({ cases }) => cases.length > 0),
    knownNames: { ...knownNames, transport: [...new Set(services.flatMap(({ transports }) => transports))] },
  };
}

/** A suite that a folder or the config holds may have nothing to run once flags have narrowed the run. */
function demandOnSuite(flags: SelectionFlags): (path: string) => Demand | undefined {
  const named = new Set(flags.testFile.map((path) => resolve(path)));
  return (path) => {
    if (named.has(resolve(path))) return "named";
    if (flags.transport.length > 0 || namesAnyProgram(flags)) return undefined;
    return named.size > 0 ? "named" : "listed";
  };
}

export function namesAnyProgram({ client, server, serverUrl, serverCa }: SelectionFlags): boolean {
  return client.length + server.length > 0 || (serverUrl ?? serverCa) !== undefined;
}

function planCalls(
  project: Project,
  flags: SelectionFlags,
  demandOn: (path: string) => Demand | undefined,
  narrowing: Pick<RunPlanOptions, "filter" | "transports">,
): Omit<ProjectPlan, "services"> {
  const { config, file } = project;
  const { options, programs, knownNames } = selectPrograms(project, flags);
  if (programs.length === 0 && flags.testFile.length + config.suites.length > 0) {
    const message = `there is no client or server to run ${flags.testFile[0] ?? "`suites`"} on.`;
    throw file.errorAt([config.clients ? "clients" : "servers"], message);
  }
  const suites = (programs.length > 0 ? selectSuites(project, flags) : []).map((entry) => ({
    ...entry,
    demand: entry.builtIn ? undefined : demandOn(entry.suite.file),
  }));
  if (programs.length > 0 && suites.length === 0) {
    throw file.errorAt(["builtInSuites"], "without the built-in suites, the clients and servers need `suites` to run.");
  }
  return { plan: planRun({ ...options, suites, ...narrowing }), programs, knownNames };
}

/** The programs that the flags select, and what planning has to know of them. */
export function selectPrograms(
  project: Project,
  flags: SelectionFlags,
): { options: Omit<RunPlanOptions, "suites" | "filter">; programs: Implementation[]; knownNames: Where } {
  const { pairs, named, listed, knownNames } = selectPairs(project, flags);
  const programs = [...new Set(pairs.flatMap(({ client, server }) => [client, server]))];
  const absences = new Map(programs.map((program) => [program, missingToolchain(program)]));
  const unavailable: RunPlanOptions["unavailable"] = (program) => {
    const reason = absences.get(program);
    return reason === undefined
      ? undefined
      : { reason, required: Boolean(flags.requireAll) || named.includes(program) };
  };
  const { codecs, compressions } = project.config;
  const asWritten = !namesAnyProgram(flags) && flags.transport.length + flags.testFile.length === 0;
  const demands = new Map<Implementation, Demand>([
    ...(asWritten ? listed : []).map((program) => [program, "listed"] as const),
    ...named.map((program) => [program, "named"] as const),
  ]);
  const normalisers = callNormalisers(project);
  return { options: { pairs, demands, codecs, compressions, normalisers, unavailable }, programs, knownNames };
}

export function selectTransports({ config }: Project, { transport }: SelectionFlags): TransportChoice | undefined {
  if (transport.length > 0) return { names: transport.join().split(",").map(transportName), byFlag: true };
  return config.transports && { names: config.transports, byFlag: false };
}

function selectPairs(
  { config, file, folder }: Project,
  flags: SelectionFlags,
): { pairs: Pair[]; named: Implementation[]; listed: Implementation[]; knownNames: Where } {
  const catalogue = new Catalogue(folder);
  const onCommandLine = namesAnyProgram(flags);
  const location = locationOf(flags);
  const inConfig = config.clients !== undefined || config.servers !== undefined;
  const fromConfig = (role: Role): Implementation[] =>
    (config[`${role}s`] ?? []).map((word, index) => {
      try {
        return catalogue.find(role, word, folder);
      } catch (error) {
        const unknownName = error instanceof InputError && error.message.startsWith("there is no");
        throw unknownName ? file.errorAt([`${role}s`, index], error.message) : error;
      }
    });
  const fromFlags = (role: Role): Implementation[] =>
    flags[role].map((word) => byName(fromConfig(role), word) ?? catalogue.find(role, word, "."));
  const chosen = (role: Role): Implementation[] => {
    if (location && role === "server") return serversAt(location, fromFlags(role));
    if (flags[role].length > 0) return fromFlags(role);
    if (onCommandLine && !flags.all && !flags.matrix) return [];
    const usual = catalogue.all(role).filter((each) => !each.onRequest && !isReference(each));
    if (flags.all) return [...usual, ...fromConfig(role)];
    return inConfig ? fromConfig(role) : usual.filter(({ builtIn, toolchain }) => !builtIn || toolchain.length === 0);
  };
  const [clients, servers] = [chosen("client"), chosen("server")];
  if (clients.length + servers.length === 0) return { pairs: [], named: [], listed: [], knownNames: {} };
  const pairs = pairsOf({
    clients,
    servers,
    reference: { client: catalogue.reference("client"), server: catalogue.reference("server") },
    crossed: Boolean(flags.matrix) || (flags.client.length > 0 && (flags.server.length > 0 || location !== undefined)),
    baseline: !onCommandLine,
    ownServer: (client) =>
      [...servers, ...fromConfig("server"), ...catalogue.all("server")].find(({ name }) => name === client.name),
  });
  const listed = { client: fromConfig("client"), server: fromConfig("server") };
  const namesOf = (role: Role): string[] => [...catalogue.all(role), ...listed[role]].map(({ name }) => name);
  const isListed = ({ role, name }: Implementation): boolean => byName(listed[role], name) !== undefined;
  return {
    pairs,
    named: [...(flags.client.length > 0 ? clients : []), ...(flags.server.length > 0 || location ? servers : [])],
    listed: [...clients, ...servers].filter(isListed),
    knownNames: { client: namesOf("client"), server: namesOf("server") },
  };
}

function selectSuites({ config, folder }: Project, { testFile }: SelectionFlags): RunPlanOptions["suites"] {
  const paths =
    testFile.length > 0 ? testFile : config.suites.map((path) => relative(".", resolve(folder, path)) || ".");
  const own = readSuites(paths.flatMap(suiteFilesAt));
  const builtIn = testFile.length === 0 && config.builtInSuites ? builtInSuites() : [];
  const clash = own.find(({ definition }) => builtIn.some((suite) => suite.definition.name === definition.name));
  if (clash)
    throw new InputError(
      `${clash.file}: a built-in suite is named ${quote(clash.definition.name)} too; choose another name`,
    );
  return [...builtIn.map((suite) => ({ suite, builtIn: true })), ...own.map((suite) => ({ suite, builtIn: false }))];
}

export function checkTransports(
  { file }: Project,
  flags: SelectionFlags,
  names: string[],
  services: Pick<ServicePlan, "transports">[],
): void {
  const known = [...new Set([...TRANSPORTS, ...services.flatMap(({ transports }) => transports)])];
  for (const [index, name] of names.entries()) {
    if (known.includes(name)) continue;
    const message = noSuchTransport(name, known);
    throw flags.transport.length > 0 ? new InputError(message) : file.errorAt(["transports", index], message);
  }
}
