// From the flags of `explore` to what is explored: the programs of `run`, one of the `--mode` form, or a service.

import { callTarget } from "../../explore/calls/generator.js";
import { isAboutOrdinaryCalls } from "../../explore/calls/waivers.js";
import type { Target } from "../../explore/drafts/generator.js";
import { InputError } from "../../input/input-error.js";
import { PatternSet } from "../../input/pattern.js";
import { peerPermutations } from "../../peer/permutations.js";
import { planPeer } from "../../peer/plan.js";
import { peerPrograms } from "../../peer/programs.js";
import { checkNormalisers } from "../../plan/config/normalisers.js";
import { type Project, readProject } from "../../plan/config/project-config.js";
import type { Implementation } from "../../plan/implementations/implementation.js";
import { RunFilter } from "../../plan/runs/filter.js";
import type { CallPlan } from "../../plan/runs/planned-call.js";
import { planRun } from "../../plan/runs/run-plan.js";
import { builtInSuites } from "../../plan/suites/built-in-suites.js";
import type { Suite } from "../../plan/suites/suite-file.js";
import type { Secrets } from "../../recording/secrets/secrets.js";
import type { Waiver } from "../../recording/waiver.js";
import type { DriveOptions } from "../../session/play-options.js";
import { checkTransports, namesAnyProgram, selectPrograms, selectTransports } from "../../subjects/selection.js";
import type { ExploreFlags } from "../flags/explore.js";
import { selectWaivers } from "./run.js";

export interface Ground {
  target: Target<object>;
  programs: Implementation[];
  waivers: Waiver[];
  waiverFile?: string;
  config: string | null;
}

export interface Means {
  suiteName: string;
  options: DriveOptions;
  secrets: Secrets;
}

const EVERYTHING = new RunFilter([], []);

export async function groundFor(command: string[], flags: ExploreFlags, means: Means): Promise<Ground> {
  if (flags.mode !== undefined) {
    refuse(flags, ["client", "server", "all", "matrix", "transport", "service", "method"], "does not go with --mode");
    if (flags.waivers !== undefined) throw new InputError("waivers do not apply with --mode");
    return typedGround(command, flags, means);
  }
  if (command.length > 0) throw new InputError("a command after -- needs --mode client, server or both");
  refuse(flags, ["conf"], "needs --mode");
  const project = readProject(flags.config);
  checkNormalisers(project);
  const waiverFile = flags.waivers || project.waiverFile;
  const aboutService = flags.service !== undefined || flags.method.length > 0;
  if (aboutService && (flags.all || flags.matrix || namesAnyProgram({ ...flags, testFile: [] }))) {
    throw new InputError("--service and --method explore a service, so leave out the flags that select programs");
  }
  const ground = aboutService ? await serviceGround(project, flags, means) : programGround(project, flags, means);
  return { ...ground, waiverFile, config: project.configFile };
}

function refuse(flags: ExploreFlags, names: readonly (keyof ExploreFlags)[], why: string): void {
  const given = names.find((name) => [flags[name] ?? []].flat().length > 0);
  if (given) throw new InputError(`--${given} ${why}`);
}

function programGround(project: Project, flags: ExploreFlags, { suiteName, options }: Means): Omit<Ground, "config"> {
  const { clients, servers, services } = project.config;
  const selection = { ...flags, testFile: [] };
  const hasServices = Object.keys(services).length > 0;
  if (hasServices && !clients && !servers && !flags.all && !namesAnyProgram(selection)) {
    throw new InputError("calls to a service can change its data, so name each method to explore with --method");
  }
  const transports = selectTransports(project, selection);
  if (flags.transport.length > 0 || !hasServices) checkTransports(project, selection, transports?.names ?? [], []);
  const { options: planning, programs } = selectPrograms(project, selection);
  const plan = (suite: Suite): CallPlan =>
    planRun({ ...planning, suites: [{ suite, builtIn: false }], transports, filter: EVERYTHING });
  const waivers = selectWaivers(project, programs, flags).filter(isAboutOrdinaryCalls(builtInSuites()));
  return { target: callTarget(suiteName, plan, options), programs, waivers };
}

function typedGround(command: string[], flags: ExploreFlags, { suiteName, options }: Means): Ground {
  const featureFile = flags.conf ?? flags.config;
  const typed = peerPrograms(flags.mode, featureFile, command, flags);
  const streamTypes = new Set<number | undefined>(typed.settings.map(({ streamType }) => streamType));
  const none = new PatternSet([]);
  const plan = (suite: Suite): CallPlan => {
    const applies = suite.definition.testCases.some(({ request }) => streamTypes.has(request?.streamType));
    const permutations = applies ? peerPermutations([{ ...suite, further: true }], typed.settings, typed.mode) : [];
    return planPeer({ ...typed, permutations, filter: EVERYTHING, knownFailing: none, knownFlaky: none });
  };
  return {
    target: callTarget(suiteName, plan, options),
    programs: Object.values(typed.pair),
    waivers: [],
    config: featureFile ?? null,
  };
}

async function serviceGround(project: Project, flags: ExploreFlags, means: Means): Promise<Omit<Ground, "config">> {
  const { serviceNamed, serviceTarget } = await import("../../explore/services/generator.js");
  const service = serviceNamed(project, flags.service);
  const selection = { ...flags, testFile: [] };
  const transports = selectTransports(project, selection);
  if (flags.transport.length > 0)
    checkTransports(project, selection, transports?.names ?? [], [await service.outline()]);
  const target = await serviceTarget(service, flags.method, { ...means, transports });
  const ownsCase = (pattern: string): boolean => pattern.startsWith(`${service.name}/`) || pattern.startsWith("*");
  const waivers = selectWaivers(project, [], flags).filter((waiver) => waiver.case.some(ownsCase));
  return { target, programs: [], waivers };
}
