// From the project's config and the command's choices to the planned cases of its services.
import { relative, resolve } from "node:path";
import { TRANSPORTS } from "../../contract/transports.js";
import { quote } from "../../input/input-error.js";
import { didYouMeanOrList } from "../../input/suggest.js";
import { suiteFilesAt } from "../../input/suite-paths.js";
import { readYamlFile } from "../../input/yaml/yaml-file.js";
import type { Project } from "../../plan/config/project-config.js";
import { type Requested, requireOneRun } from "../../plan/runs/accounting.js";
import { missingToolchain } from "../../process/toolchain.js";
import {
  planScenarios,
  type ScenarioPlan,
  type ScenarioSelection,
  type WrittenScenario,
} from "./scenarios/run-plan.js";
import { ANY_CODE } from "./scenarios/scenario.js";
import { ScenarioSuite } from "./scenarios/suite-file.js";
import type { WrittenStep } from "./scenarios/suite-schema.js";
import { ConfiguredService } from "./service.js";

export interface ServicePlan extends ScenarioPlan {
  service: ConfiguredService;
  /** All that it could run on, selected or not. */
  transports: string[];
}

export function servicesOf(project: Project): ConfiguredService[] {
  return Object.entries(project.config.services).map(([name, config]) => new ConfiguredService(name, config, project));
}

/**
 * The planned cases of every service. `testFiles` take the place of the suites that the config lists, and `howRequested`
 * says which files have to have a run.
 */
export async function planServices(
  project: Project,
  selection: ScenarioSelection,
  testFiles: string[],
  howRequested: (path: string) => Requested | undefined,
): Promise<ServicePlan[]> {
  const services = servicesOf(project);
  const given = [...new Set(testFiles.map((path) => resolve(path)))].map((path) => readSuite(relative(".", path)));
  const owners = given.map((suite) => servicesFor(suite, services));
  const plans: ServicePlan[] = [];
  for (const service of services) {
    const suites =
      given.length > 0
        ? given.filter((_, index) => owners[index]?.includes(service))
        : listedBy(service).map(readSuite);
    if (given.length === 0 && suites.length === 0) throw service.errorAt([], "the service lists no `suites` to run.");
    if (suites.length === 0) continue;
    const plan = await planSuites(service, suites, selection);
    plans.push(plan);
    for (const { file, outlines } of suites) {
      const runs = outlines.flatMap(({ suite, name }) => plan.selected.get(`${suite}/${name}`) ?? []);
      const requested = howRequested(file.path);
      if (requested) requireOneRun(file.path, requested, runs);
    }
  }
  return plans;
}

/** The planned cases of scenarios from any source. */
export async function planService(
  service: ConfiguredService,
  scenarios: WrittenScenario[],
  selection: ScenarioSelection = {},
): Promise<ServicePlan> {
  const outline = await service.outline();
  const plan = planScenarios(outline, scenarios, { missingToolchain, ...selection });
  return { ...plan, service, transports: outline.transports };
}

async function planSuites(
  service: ConfiguredService,
  suites: ScenarioSuite[],
  selection: ScenarioSelection,
): Promise<ServicePlan> {
  refuseDuplicates(suites);
  const outlines = suites.flatMap((suite) => suite.outlines);
  const outlinePlan = await planService(service, outlines, { ...selection, missingToolchain: undefined });
  if (outlinePlan.cases.length === 0) return outlinePlan;
  const { registry } = await service.schema();
  const transports = [...new Set([...TRANSPORTS, ...(await service.ownTransports()).keys()])];
  const { headers, telemetry } = service.config;
  const scenarios = suites.flatMap((suite) => {
    const { scenarios: written, ...common } = suite.written;
    return suite.scenarios({ registry, transports, variables: service.variables }).map((scenario, index) => ({
      ...scenario,
      expectsNothing: !written[index]?.steps.some(expectsSomething),
      content: [headers, telemetry, { ...common, define: undefined }, written[index]],
    }));
  });
  return planService(service, scenarios, selection);
}

function expectsSomething(step: WrittenStep): boolean {
  if (!("call" in step || "poll" in step)) return false;
  const { code, ...more } = "call" in step ? step.expect : step.until;
  return code !== ANY_CODE || Object.values(more).some((value) => value !== undefined);
}

function readSuite(path: string): ScenarioSuite {
  return new ScenarioSuite(readYamlFile(path));
}

function listedBy({ config, project }: ConfiguredService): string[] {
  const paths = config.suites.map((path) => relative(".", resolve(project.folder, path)) || ".");
  return [...new Set(paths.flatMap(suiteFilesAt))];
}

/** The service that a file names, or those that list it, or the only one. */
function servicesFor({ file, written }: ScenarioSuite, services: ConfiguredService[]): ConfiguredService[] {
  const names = services.map(({ name }) => name);
  if (services.length === 0) throw file.errorAt(["scenarios"], "scenarios need a service, and the config has none.");
  if (written.service !== undefined) {
    const named = services.filter(({ name }) => name === written.service);
    if (named.length > 0) return named;
    const hint = didYouMeanOrList(written.service, names, "The services are");
    throw file.errorAt(["service"], `there is no service ${quote(written.service)}.${hint}`);
  }
  const owners = services.length === 1 ? services : services.filter((each) => listedBy(each).includes(file.path));
  if (owners.length > 0) return owners;
  throw file.errorAt([], `say which service this is for, with \`service\`. The services are: ${names.join(", ")}.`);
}

function refuseDuplicates(suites: ScenarioSuite[]): void {
  const seen = new Map<string, string>();
  for (const { file, outlines } of suites) {
    for (const [index, { suite, name }] of outlines.entries()) {
      const earlier = seen.get(`${suite}/${name}`);
      if (earlier) {
        throw file.errorAt(["scenarios", index, "name"], `${earlier} already has ${quote(`${suite}/${name}`)}.`);
      }
      seen.set(`${suite}/${name}`, file.path);
    }
  }
}
