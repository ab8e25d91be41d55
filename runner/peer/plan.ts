// The plan of `rpc-parity --mode`: connectconformance's permutations, for one program or one pair.
import { HTTPVersion, type Protocol, StreamTypeSchema } from "../gen/connectrpc/conformance/v1/config_pb.js";
import type { TestCase } from "../gen/connectrpc/conformance/v1/suite_pb.js";
import { InputError, printable } from "../input/input-error.js";
import { PatternSet } from "../input/pattern.js";
import { readPatterns } from "../input/pattern-file.js";
import type { ConfigSetting } from "../plan/implementations/settings.js";
import { coordinatesOf } from "../plan/runs/coordinates.js";
import { type FilterFlags, filterOf, type RunFilter, refuseUnmatched } from "../plan/runs/filter.js";
import { otherModeText, unmetNeedText } from "../plan/runs/needs.js";
import {
  addCase,
  type CallPlan,
  missingExtension,
  type Pair,
  type PlannedCall,
  plannedCall,
  unplayedRun,
} from "../plan/runs/planned-call.js";
import { alongAxes } from "../plan/runs/relevance.js";
import { builtInSuites } from "../plan/suites/built-in-suites.js";
import { caseName, type ScriptedCase, scriptedCase } from "../plan/suites/scripted-case.js";
import { readSuites, type Suite } from "../plan/suites/suite-file.js";
import type { RunRecord } from "../recording/records.js";
import { appliesIn, type Mode, type Permutation, peerPermutations } from "./permutations.js";
import type { PeerPrograms } from "./programs.js";
import { peerYamlOptions } from "./yaml-options.js";

interface PeerPlanOptions {
  permutations: Permutation[];
  mode: Mode;
  settings: ConfigSetting[];
  /** The user's own suites, each case of which gets a verdict even if it has no permutation. */
  ownSuites?: Suite[];
  pair: Pair;
  /** The pair in which a second gRPC stack takes the place of the reference side. */
  standInPair(protocol: Protocol): Pair;
  filter: RunFilter;
  knownFailing?: PatternSet;
  knownFlaky?: PatternSet;
}

const MAX_CONFLICTS_NAMED = 20;

export function planPeer(options: PeerPlanOptions): CallPlan {
  const { filter, knownFailing = new PatternSet([]), knownFlaky = new PatternSet([]) } = options;
  const plan: CallPlan = { cases: [], calls: new Map() };
  const conflicts: string[] = [];
  for (const [testCase, all] of Map.groupBy(options.permutations, (permutation) => permutation.testCase)) {
    const [{ suite }] = all;
    const permutations = suite.further ? alongAxes(testCase, all.filter(isOurs)) : all;
    const kept = permutations.flatMap((permutation) => {
      const [failing, flaky] = [knownFailing.matches(permutation.name), knownFlaky.matches(permutation.name)];
      if (failing && flaky) conflicts.push(permutation.name);
      const known: RunRecord["known"] = failing ? "failing" : flaky ? "flaky" : undefined;
      return filter.keeps(permutation.name) ? [{ permutation, known }] : [];
    });
    if (kept.length === 0) continue;
    const scripted = scriptedCase(suite, testCase);
    const calls = kept.map(({ permutation, known }) => callFor(permutation, known, scripted, options));
    addCase(
      plan,
      scripted,
      { calls },
      {
        narrowed: calls.length < permutations.length || undefined,
        pattern: patternOf(suite, testCase),
        further: suite.further || undefined,
      },
    );
  }
  refuseUnmatched("known failing", knownFailing);
  refuseUnmatched("known flaky", knownFlaky);
  filter.refuseUnmatched();
  if (conflicts.length > 0) {
    const named = conflicts.sort().slice(0, MAX_CONFLICTS_NAMED).map(printable);
    throw new InputError(
      [`${conflicts.length} cases are listed both as known failing and as known flaky:`, ...named].join("\n"),
    );
  }
  // Only now, as a pattern that matches nothing else is an error to connectconformance.
  addUnplayed(plan, options);
  return plan;
}

function patternOf({ definition }: Suite, { request }: TestCase): string {
  return `${definition.name}/**/${request?.testName}`;
}

function addUnplayed(plan: CallPlan, options: PeerPlanOptions): void {
  const { ownSuites = [], permutations, filter, pair } = options;
  if (ownSuites.length === 0) return;
  const played = new Set(permutations.map(({ testCase }) => testCase));
  for (const suite of ownSuites) {
    for (const testCase of suite.definition.testCases) {
      const name = caseName(suite, testCase);
      if (played.has(testCase) || !filter.keeps(name)) continue;
      const unplayed = [unplayedRun(name, pair, { skipped: whyUnplayed(suite, testCase, options) })];
      addCase(plan, scriptedCase(suite, testCase), { calls: [], unplayed }, { pattern: patternOf(suite, testCase) });
    }
  }
}

function whyUnplayed({ definition }: Suite, testCase: TestCase, { mode, settings }: PeerPlanOptions): string {
  if (!appliesIn(mode, definition)) return otherModeText(definition);
  const wanted = testCase.request?.streamType ?? 0;
  const type = StreamTypeSchema.value[wanted]?.name;
  const ofType = settings.filter(({ streamType }) => streamType === wanted);
  if (ofType.length === 0) return `the features do not include ${type}`;
  return `${unmetNeedText(definition, testCase, [{ name: "the program", settings: ofType }])} for ${type}`;
}

/** Our further cases have no names to keep, so they are not planned where they cannot run or add nothing. */
function isOurs({ standIn, setting }: Permutation): boolean {
  return !standIn && setting.version !== HTTPVersion.HTTP_VERSION_3;
}

function callFor(
  permutation: Permutation,
  known: RunRecord["known"],
  scripted: ScriptedCase,
  options: PeerPlanOptions,
): PlannedCall {
  const { name, setting, standIn } = permutation;
  const pair = standIn ? options.standInPair(setting.protocol) : options.pair;
  const run = { name, at: coordinatesOf(setting, pair), known, standIn: standIn || undefined };
  const lack = missingExtension(scripted, pair);
  const skip =
    setting.version === HTTPVersion.HTTP_VERSION_3
      ? http3Skip(permutation)
      : lack && { skipped: lack, unsupported: true };
  return plannedCall(pair, scripted, setting, Object.assign(run, skip));
}

function http3Skip({ name, suite }: Permutation): Pick<RunRecord, "skipped" | "required"> {
  const pattern = name.includes("/HTTPVersion:3/") ? "**/HTTPVersion:3/**" : `${suite.definition.name}/**`;
  return { skipped: `HTTP/3 is not supported yet. To leave these runs out, add: --skip "${pattern}"`, required: true };
}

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

export function planFromFlags(programs: PeerPrograms, flags: PeerPlanFlags): PeerPlanning {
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
