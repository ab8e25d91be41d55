// The one place that puts the judge's rules together.
import { relative } from "node:path";
import type { Implementation } from "../plan/implementations/implementation.js";
import type { Rules } from "../recording/header.js";
import type { Waiver } from "../recording/waiver.js";

export interface RuleFlags {
  /** A file that takes the place of the project's waivers, or false for no waivers at all. */
  waivers?: string | false;
  strict?: boolean;
}

export interface RuleSources extends RuleFlags, Partial<Pick<Rules, "compat" | "wholePlan" | "knownNames">> {
  /** The project's waiver file, if it has one. */
  projectWaivers?: string;
  /** Each brings its own waivers and blind spots. */
  programs?: Implementation[];
  /** Their waivers excuse the program that they are paired with. */
  standIns?: Implementation[];
  /** What `--mode` says is under test. */
  mode?: string;
}

export async function buildRules(sources: RuleSources): Promise<Rules> {
  const { waivers = sources.projectWaivers, programs = [], standIns = [] } = sources;
  const all: Waiver[] = [];
  if (waivers !== false) {
    all.push(...(await waiversIn(waivers)));
    for (const program of programs) all.push(...(await waiversOf(program, false)));
    for (const program of standIns) all.push(...(await waiversOf(program, true)));
  }
  return {
    waivers: all,
    blindSpots: programs.flatMap(({ blindSpots }) => blindSpots),
    strict: sources.strict ?? false,
    compat: sources.compat ?? false,
    cancelStandsForDeadline: sources.mode === "server",
    wholePlan: sources.wholePlan ?? false,
    knownNames: sources.knownNames,
  };
}

/** How flags change the rules of a stored recording. A file replaces the project's waivers, and not a program's. */
export async function ruleChanges({ waivers, strict }: RuleFlags): Promise<(recorded: Rules) => Rules> {
  const given = await waiversIn(waivers || undefined);
  const isKept = ({ owner }: Waiver): boolean => waivers === undefined || (waivers !== false && owner !== undefined);
  return (recorded) => ({
    ...recorded,
    waivers: [...given, ...recorded.waivers.filter(isKept)],
    strict: strict ?? recorded.strict,
  });
}

/** The waivers that ship beside an implementation's manifest. They cover its own runs only. */
async function waiversOf(program: Implementation, excusesPartner: boolean): Promise<Waiver[]> {
  const { waiverFile, borrowedWaiverFile, role, name } = program;
  const read = (path: string | undefined): Promise<Waiver[]> => waiversIn(path && relative(".", path));
  // The borrower cannot edit them, and may use a release that has mended the fault, so they never go stale.
  const borrowed = (await read(borrowedWaiverFile)).map((waiver) => ({ ...waiver, borrowed: true }));
  const owner = { role, implementation: name };
  return [...(await read(waiverFile)), ...borrowed].map((waiver) => ({ ...waiver, owner, excusesPartner }));
}

/** The reader is loaded on use, so that the library without waivers needs no YAML parser. */
async function waiversIn(path: string | undefined): Promise<Waiver[]> {
  return path === undefined ? [] : (await import("../judge/waivers/waiver-file.js")).readWaiverFile(path);
}
