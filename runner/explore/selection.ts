// From the flags of `explore` to what is explored: the programs of `run`, one of the `--mode` form, or a service.
import { InputError } from "../input/input-error.js";
import { peerPermutations } from "../peer/permutations.js";
import { planPeer } from "../peer/plan.js";
import { peerPrograms } from "../peer/programs.js";
import { checkNormalisers } from "../plan/config/normalisers.js";
import { type Project, readProject } from "../plan/config/project-config.js";
import type { Implementation } from "../plan/implementations/implementation.js";
import { RunFilter } from "../plan/runs/filter.js";
import type { CallPlan } from "../plan/runs/planned-call.js";
import { planRun } from "../plan/runs/run-plan.js";
import { builtInSuites } from "../plan/suites/built-in-suites.js";
import type { Suite } from "../plan/suites/suite-file.js";
import type { RunDescription } from "../recording/header.js";
import type { Waiver } from "../recording/waiver.js";
import { buildRules, type RuleFlags } from "../session/rules.js";
import { namesAnyProgram, type SelectionFlags, selectPrograms } from "../subjects/programs/selection.js";
import { checkTransports, selectTransports } from "../subjects/selection.js";
import { callGenerator } from "./calls/generator.js";
import { isAboutOrdinaryCalls } from "./calls/waivers.js";
import type { CaseGenerator, GeneratorOptions } from "./drafts/generator.js";

export interface ExploreChoice extends SelectionFlags, RuleFlags {
  mode?: string;
  conf?: string;
  service?: string;
  method: string[];
}

interface Selection extends Pick<RunDescription, "rules" | "waiverFile" | "config"> {
  generator: CaseGenerator<object>;
  programs: Implementation[];
}

interface Explored extends Pick<Selection, "generator" | "programs"> {
  /** False for a waiver that is about something else. */
  mayApply(waiver: Waiver): boolean;
}

export async function selectForExploring(
  command: string[],
  flags: ExploreChoice,
  given: GeneratorOptions,
): Promise<Selection> {
  if (flags.mode !== undefined) {
    refuse(flags, ["client", "server", "all", "matrix", "transport", "service", "method"], "does not go with --mode");
    if (flags.waivers !== undefined) throw new InputError("waivers do not apply with --mode");
    return selectForCommand(command, flags, given);
  }
  if (command.length > 0) throw new InputError("a command after -- needs --mode client, server or both");
  refuse(flags, ["conf"], "needs --mode");
  const project = readProject(flags.config);
  checkNormalisers(project);
  const aboutService = flags.service !== undefined || flags.method.length > 0;
  if (aboutService && (flags.all || flags.matrix || namesAnyProgram(flags))) {
    throw new InputError("--service and --method explore a service, so leave out the flags that select programs");
  }
  const select = aboutService ? selectForService : selectForPrograms;
  const { generator, programs, mayApply } = await select(project, flags, given);
  const rules = await buildRules({ ...flags, projectWaivers: project.projectWaivers, programs });
  rules.waivers = rules.waivers.filter(mayApply);
  return { generator, programs, rules, waiverFile: flags.waivers || project.waiverFile, config: project.configFile };
}

function refuse(flags: ExploreChoice, names: readonly (keyof ExploreChoice)[], why: string): void {
  const given = names.find((name) => [flags[name] ?? []].flat().length > 0);
  if (given) throw new InputError(`--${given} ${why}`);
}

function selectForPrograms(project: Project, flags: ExploreChoice, given: GeneratorOptions): Explored {
  const { clients, servers, services } = project.config;
  const hasServices = Object.keys(services).length > 0;
  if (hasServices && !clients && !servers && !flags.all && !namesAnyProgram(flags)) {
    throw new InputError("calls to a service can change its data, so name each method to explore with --method");
  }
  const transports = selectTransports(project, flags);
  if (flags.transport.length > 0 || !hasServices) checkTransports(project, flags, transports?.names ?? [], []);
  const { options: planning, programs } = selectPrograms(project, flags);
  const plan = (suite: Suite): CallPlan =>
    planRun({ ...planning, suites: [{ suite, builtIn: false }], transports, filter: new RunFilter() });
  return { generator: callGenerator(plan, given), programs, mayApply: isAboutOrdinaryCalls(builtInSuites()) };
}

async function selectForCommand(command: string[], flags: ExploreChoice, given: GeneratorOptions): Promise<Selection> {
  const featureFile = flags.conf ?? flags.config;
  const typed = peerPrograms(flags.mode, featureFile, command, flags);
  const streamTypes = new Set<number | undefined>(typed.settings.map(({ streamType }) => streamType));
  const plan = (suite: Suite): CallPlan => {
    const applies = suite.definition.testCases.some(({ request }) => streamTypes.has(request?.streamType));
    const permutations = applies ? peerPermutations([{ ...suite, further: true }], typed.settings, typed.mode) : [];
    return planPeer({ ...typed, permutations, filter: new RunFilter() });
  };
  return {
    generator: callGenerator(plan, given),
    programs: Object.values(typed.pair),
    rules: await buildRules(flags),
    config: featureFile ?? null,
  };
}

async function selectForService(project: Project, flags: ExploreChoice, given: GeneratorOptions): Promise<Explored> {
  const { serviceNamed, serviceGenerator } = await import("./services/generator.js");
  const service = serviceNamed(project, flags.service);
  const transports = selectTransports(project, flags);
  if (flags.transport.length > 0) checkTransports(project, flags, transports?.names ?? [], [await service.outline()]);
  const generator = await serviceGenerator(service, flags.method, transports, given);
  const ownsCase = (pattern: string): boolean => pattern.startsWith(`${service.name}/`) || pattern.startsWith("*");
  return { generator, programs: [], mayApply: (waiver) => waiver.case.some(ownsCase) };
}
