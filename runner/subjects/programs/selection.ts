// From the project's config and the flags to the pairs of programs, and the plan of their calls.
import { relative, resolve } from "node:path";
import { InputError, quote } from "../../input/input-error.js";
import { suiteFilesAt } from "../../input/suite-paths.js";
import { callNormalisers } from "../../plan/config/normalisers.js";
import type { Project } from "../../plan/config/project-config.js";
import { byName, Catalogue } from "../../plan/implementations/catalogue.js";
import { type Implementation, isReference, type Role } from "../../plan/implementations/implementation.js";
import type { Requested } from "../../plan/runs/accounting.js";
import { pairsOf } from "../../plan/runs/pairs.js";
import type { CallPlan, Pair } from "../../plan/runs/planned-call.js";
import { planRun, type RunPlanOptions } from "../../plan/runs/run-plan.js";
import { builtInSuites } from "../../plan/suites/built-in-suites.js";
import { readSuites } from "../../plan/suites/suite-file.js";
import { missingToolchain } from "../../process/toolchain.js";
import type { Where } from "../../recording/waiver.js";
import { locationOf, type ServerUrlFlags, serversAt } from "./server-url.js";

export interface SelectionFlags extends ServerUrlFlags {
  config?: string;
  client: string[];
  server: string[];
  transport: string[];
  testFile?: string[];
  all?: boolean;
  matrix?: boolean;
  requireAll?: boolean;
}

export interface ProgramsPlan {
  plan: CallPlan;
  programs: Implementation[];
  /** The programs and transports that the project has, selected or not. */
  knownNames: Where;
}

export function namesAnyProgram({ client, server, serverUrl, serverCa }: SelectionFlags): boolean {
  return client.length + server.length > 0 || (serverUrl ?? serverCa) !== undefined;
}

export function planCalls(
  project: Project,
  flags: SelectionFlags,
  howRequested: (path: string) => Requested | undefined,
  narrowing: Pick<RunPlanOptions, "filter" | "transports">,
): ProgramsPlan {
  const { config, file } = project;
  const [testFile] = flags.testFile ?? [];
  const { options, programs, knownNames } = selectPrograms(project, flags);
  if (programs.length === 0 && (testFile !== undefined || config.suites.length > 0)) {
    const message = `there is no client or server to run ${testFile ?? "`suites`"} on.`;
    throw file.errorAt([config.clients ? "clients" : "servers"], message);
  }
  const suites = (programs.length > 0 ? selectSuites(project, flags) : []).map((entry) => ({
    ...entry,
    requested: entry.builtIn ? undefined : howRequested(entry.suite.file),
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
  const asWritten = !namesAnyProgram(flags) && flags.transport.length === 0 && !flags.testFile?.length;
  const requestedPrograms = new Map<Implementation, Requested>([
    ...(asWritten ? listed : []).map((program) => [program, "listed"] as const),
    ...named.map((program) => [program, "named"] as const),
  ]);
  const normalisers = callNormalisers(project);
  return {
    options: { pairs, requestedPrograms, codecs, compressions, normalisers, unavailable },
    programs,
    knownNames,
  };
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

function selectSuites({ config, folder }: Project, { testFile = [] }: SelectionFlags): RunPlanOptions["suites"] {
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
