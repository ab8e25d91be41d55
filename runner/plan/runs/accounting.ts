// What was asked for and cannot run still has a place in the plan, so that it gets a verdict.
import type { Metadata } from "../../recording/observation.js";
import type { PlannedCase, RunRecord } from "../../recording/records.js";

/** The transport of a skipped run that stands for a case with none left. */
export const NO_TRANSPORT = "none";

/** A case of a plan, before it is recorded. */
export interface PlanEntry extends PlannedCase {
  /** What its runs send and do, which the recording leaves out. Shards have to agree on it. */
  content?(): unknown;
  /** A program may log them, so any credential among them has to be known. */
  sentHeaders?: Metadata;
}

/** The transports that a run is narrowed to. */
export interface TransportChoice {
  names: string[];
  /** They were given with `--transport`, and not in the config. */
  byFlag: boolean;
}

/** How something was asked for: on the command line, or in a config that no flag has narrowed. */
export type Requested = "named" | "listed";

/** Why a run is not made. */
export type Skip = Pick<RunRecord, "skipped" | "unsupported" | "required">;

export function leftOutText({ byFlag }: TransportChoice): string {
  return `which ${byFlag ? "--transport" : "the config's `transports`"} leaves out`;
}

/**
 * If none of `runs` is made, they keep the command from being green. What is only listed may lack a toolchain on this
 * machine, and such a run has `required` set to false.
 */
export function requireOneRun(what: string, requested: Requested, runs: RunRecord[]): void {
  if (runs.some(({ skipped, required }) => !skipped || (requested === "listed" && required === false))) return;
  const asked = requested === "named" ? "is named on the command line" : "is in the config";
  for (const run of runs.filter(({ required }) => !required)) {
    run.skipped = `${what} ${asked}, and has no run: ${run.skipped}`;
    run.required = true;
  }
}
