// From the flags of connectconformance's form of the command to its plan.

import { PatternSet } from "../input/pattern.js";
import { readPatterns } from "../input/pattern-file.js";
import type { FilterFlags } from "../plan/runs/filter.js";
import { filterOf } from "../plan/runs/filter.js";
import type { CallPlan } from "../plan/runs/planned-call.js";
import { builtInSuites } from "../plan/suites/built-in-suites.js";
import { readSuites, type Suite } from "../plan/suites/suite-file.js";
import { type Permutation, peerPermutations } from "./permutations.js";
import { planPeer } from "./plan.js";
import type { PeerPrograms } from "./programs.js";
import { peerYamlOptions } from "./yaml-options.js";

export interface PeerPlanFlags extends FilterFlags {
  compat?: boolean;
  testFile: string[];
  knownFailing?: string[];
  knownFlaky?: string[];
}

/** The plan, and what it was made from. */
export interface PeerPlanning {
  plan: CallPlan;
  suites: Suite[];
  permutations: Permutation[];
  known: Record<string, string[]>;
}

export function peerPlan(programs: PeerPrograms, flags: PeerPlanFlags): PeerPlanning {
  const suites =
    flags.testFile.length > 0
      ? readSuites(flags.testFile, peerYamlOptions(flags))
      : builtInSuites().filter(({ further }) => !(further && flags.compat));
  const permutations = peerPermutations(suites, programs.settings, programs.mode);
  const known = { failing: readPatterns(flags.knownFailing ?? []), flaky: readPatterns(flags.knownFlaky ?? []) };
  const plan = planPeer({
    ...programs,
    permutations,
    ownSuites: flags.testFile.length > 0 ? suites : [],
    filter: filterOf(flags),
    knownFailing: new PatternSet(known.failing),
    knownFlaky: new PatternSet(known.flaky),
  });
  return { plan, suites, permutations, known };
}
