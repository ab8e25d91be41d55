// The plan as `list` and `show` see it, whichever way the programs are named.
import { InputError } from "../../input/input-error.js";
import { type PeerPlanFlags, planFromFlags } from "../../peer/plan.js";
import { peerPrograms } from "../../peer/programs.js";
import { readProject } from "../../plan/config/project-config.js";
import { filterOf } from "../../plan/runs/filter.js";
import type { ScriptedCase } from "../../plan/suites/scripted-case.js";
import type { PlannedCase } from "../../recording/records.js";
import type { SelectionFlags } from "../../subjects/programs/selection.js";
import { planProject } from "../../subjects/selection.js";
import type { Scenario } from "../../subjects/service/scenarios/scenario.js";

export interface PlanningFlags extends Omit<SelectionFlags, "testFile">, PeerPlanFlags {
  mode?: string;
  conf?: string;
}

/** A case with its runs, and one of the two things that a case can be. */
export interface SelectedCase extends PlannedCase {
  scripted?: ScriptedCase;
  scenario?: Scenario;
}

export async function selectedCases(flags: PlanningFlags): Promise<SelectedCase[]> {
  const { mode, conf, compat, client, server, transport, all, matrix } = flags;
  if ((mode ?? conf ?? compat) !== undefined) {
    if ([...client, ...server, ...transport].length > 0 || all || matrix) {
      throw new InputError("--mode, --conf and --compat do not go with the flags by which `run` selects programs");
    }
    const programs = peerPrograms(mode, conf ?? flags.config, undefined, flags);
    return planFromFlags(programs, flags).plan.cases;
  }
  const filter = filterOf(flags);
  const { plan, services } = await planProject(readProject(flags.config), flags, filter);
  filter.refuseUnmatched();
  const scenarios = services.flatMap(({ cases, plays }) =>
    cases.map((planned) => ({ ...planned, scenario: planned.runs[0] && plays.get(planned.runs[0])?.scenario })),
  );
  return [...plan.cases, ...scenarios];
}
