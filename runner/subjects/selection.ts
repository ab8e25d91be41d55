// From the project's config and the flags to the plan of `run`, for every kind of subject.
import { resolve } from "node:path";
import { TRANSPORTS } from "../contract/transports.js";
import { InputError } from "../input/input-error.js";
import { suiteFilesAt } from "../input/suite-paths.js";
import { readYamlFile } from "../input/yaml/yaml-file.js";
import { entryOf } from "../input/yaml/yaml-node.js";
import { checkNormalisers } from "../plan/config/normalisers.js";
import type { Project } from "../plan/config/project-config.js";
import { noSuchTransport, transportName } from "../plan/config/transport-names.js";
import type { Requested, TransportChoice } from "../plan/runs/accounting.js";
import type { RunFilter } from "../plan/runs/filter.js";
import { namesAnyProgram, type ProgramsPlan, planCalls, type SelectionFlags } from "./programs/selection.js";
import type { ServicePlan } from "./service/project-services.js";

interface ProjectPlan extends ProgramsPlan {
  services: ServicePlan[];
}

/** The scripted calls and the services' scenarios that the flags select. */
export async function planProject(project: Project, flags: SelectionFlags, filter: RunFilter): Promise<ProjectPlan> {
  const { config } = project;
  checkNormalisers(project);
  const files = (flags.testFile ?? []).flatMap(suiteFilesAt);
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
  const howRequested = howSuiteIsRequested(flags);
  const services = wantsServices
    ? await (await import("./service/project-services.js")).planServices(
        project,
        selection,
        scenarioFiles,
        howRequested,
      )
    : [];
  // The config may name a service's own transport in a run that leaves the services out.
  if (flags.transport.length > 0 || !hasServices || (wantsServices && files.length === 0)) {
    checkTransports(project, flags, transports?.names ?? [], services);
  }
  const { plan, programs, knownNames } = wantsCalls
    ? planCalls(project, { ...flags, testFile: callFiles }, howRequested, { filter, transports })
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
function howSuiteIsRequested(flags: SelectionFlags): (path: string) => Requested | undefined {
  const named = new Set(flags.testFile?.map((path) => resolve(path)));
  return (path) => {
    if (named.has(resolve(path))) return "named";
    if (flags.transport.length > 0 || namesAnyProgram(flags)) return undefined;
    return named.size > 0 ? "named" : "listed";
  };
}

export function selectTransports({ config }: Project, { transport }: SelectionFlags): TransportChoice | undefined {
  if (transport.length > 0) return { names: transport.join().split(",").map(transportName), byFlag: true };
  return config.transports && { names: config.transports, byFlag: false };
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
