// The runs of a service: each scenario, on each side, on each transport.
import {
  leftOutText,
  NO_TRANSPORT,
  type PlanEntry,
  type Skip,
  type TransportChoice,
} from "../../../plan/runs/accounting.js";
import type { RunFilter } from "../../../plan/runs/filter.js";
import type { Recipe } from "../../../process/recipe.js";
import type { CaseRecord, RunRecord, UserNormaliser } from "../../../recording/records.js";
import type { Scenario } from "./scenario.js";

/** What planning needs to know of a service. */
export interface ServiceOutline {
  name: string;
  transports: string[];
  /** Those that cannot carry a bidirectional stream. */
  withoutBidi: string[];
  normalisers: UserNormaliser[];
  comparedHeaders: string[];
  /** Its server is not ours. */
  neverRepeat: boolean;
  /** Its telemetry comes from another process, which load can hold up. */
  timingSensitive: boolean;
  server?: Recipe;
}

export interface ScenarioSelection {
  filter?: RunFilter;
  /** Left out, it is all of them. */
  transports?: TransportChoice;
  /** Also take the sides that need a toolchain. */
  all?: boolean;
  requireAll?: boolean;
  /** Why a program cannot run on this machine. */
  missingToolchain?(recipe: Recipe): string | undefined;
}

/** A scenario, with what only its file can tell. */
export interface WrittenScenario extends Scenario {
  expectsNothing?: boolean;
  /** All that was written and bears on its runs. */
  content?: unknown;
}

export interface ScenarioPlan {
  cases: PlanEntry[];
  /** By `suite/scenario`: the runs on the selected transports, before the filter. */
  selected: Map<string, RunRecord[]>;
  plays: Map<RunRecord, { scenario: Scenario; side?: Recipe }>;
}

export function planScenarios(
  service: ServiceOutline,
  scenarios: WrittenScenario[],
  selection: ScenarioSelection = {},
): ScenarioPlan {
  const { filter, transports } = selection;
  const plan: ScenarioPlan = { cases: [], selected: new Map(), plays: new Map() };
  const isSelected = (transport: string): boolean => transports?.names.includes(transport) ?? true;
  const noneLeft: Skip | undefined =
    transports && !service.transports.some(isSelected)
      ? { skipped: `service ${service.name} runs on ${service.transports.join(", ")}, ${leftOutText(transports)}` }
      : undefined;
  for (const scenario of scenarios) {
    const record = caseRecord(service, scenario);
    const sides = (scenario.sides?.length ? scenario.sides : [undefined]).map((side) => ({
      side,
      absence: whyAbsent(service.server, side, selection),
    }));
    const all = sides.flatMap(({ side, absence }) =>
      [...service.transports, ...(noneLeft ? [NO_TRANSPORT] : [])].map((transport) => {
        const name = [record.name, ...(side ? [`Side:${side.name}`] : []), transport].join("/");
        const at = { server: service.name, ...(side && { side: side.name }), transport };
        const run: RunRecord = { name, at, ...(noneLeft ?? whyUnfit(service, scenario, transport) ?? absence) };
        return { side, run, selected: noneLeft ? transport === NO_TRANSPORT : isSelected(transport) };
      }),
    );
    const selected = all.flatMap((each) => (each.selected ? [each.run] : []));
    plan.selected.set(`${scenario.suite}/${scenario.name}`, selected);
    if (scenario.expectsNothing && !transports?.byFlag) requireComparison(selected);
    // The filter sees every run, so that a pattern is not taken for a typo under `--transport`.
    const kept = all.filter(({ run, selected }) => (filter?.keeps(record.name, run.name) ?? true) && selected);
    if (kept.length === 0) continue;
    const narrowed = kept.length < all.length || sides.some(({ absence }) => absence) || undefined;
    plan.cases.push({
      case: { ...record, narrowed },
      runs: kept.map(({ run }) => run),
      content: () => scenario.content,
    });
    for (const { run, side } of kept) plan.plays.set(run, { scenario, side });
  }
  return plan;
}

/** A scenario that only parity judges, and that has one run on any machine, checks nothing as it is written. */
function requireComparison(runs: RunRecord[]): void {
  const [only, second] = runs.filter(({ skipped, required }) => !skipped || required !== undefined);
  if (only && !second && !only.skipped) only.required = true;
}

function caseRecord(
  service: ServiceOutline,
  { suite, name, source, steps, normalisers = [], comparedHeaders = [], expectsNothing }: WrittenScenario,
): CaseRecord {
  const hasClock = steps.some((step) => step.kind === "call" && step.timeoutMs !== undefined);
  return {
    name: `${service.name}/${suite}/${name}`,
    suite: `${service.name}/${suite}`,
    subject: suite,
    source,
    normalisers: [...service.normalisers, ...normalisers],
    comparedHeaders: [...service.comparedHeaders, ...comparedHeaders],
    timingSensitive: service.timingSensitive || hasClock,
    neverRepeat: service.neverRepeat || undefined,
    expectsNothing: expectsNothing || undefined,
  };
}

function whyUnfit(service: ServiceOutline, { only, steps, reset = [] }: Scenario, transport: string): Skip | undefined {
  if (only && !only.transports.includes(transport)) {
    return { skipped: `limited to ${only.transports.join(", ")}: ${only.reason}` };
  }
  const bidi = [...reset, ...steps].some((step) => step.kind === "call" && step.method.methodKind === "bidi_streaming");
  return bidi && service.withoutBidi.includes(transport)
    ? { skipped: "a scenario's bidirectional stream needs HTTP/2", unsupported: true }
    : undefined;
}

function whyAbsent(
  server: Recipe | undefined,
  side: Recipe | undefined,
  { all, requireAll, missingToolchain }: ScenarioSelection,
): Skip | undefined {
  if (side && side.toolchain.length > 0 && !all) {
    return { skipped: `the side ${side.name} needs a toolchain, and runs under --all`, required: false };
  }
  const skipped = (server && missingToolchain?.(server)) ?? (side && missingToolchain?.(side));
  return skipped === undefined ? undefined : { skipped, required: requireAll ?? false };
}
