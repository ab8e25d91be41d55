// The runs of a service: each scenario, on each side, on each transport.
import type { RunFilter } from "../../plan/filter.js";
import type { Recipe } from "../../plan/recipe.js";
import type { CaseRecord, PlannedCase, RunRecord, UserNormaliser } from "../../recording/records.js";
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
  transports?: string[];
  /** Also take the sides that need a toolchain. */
  all?: boolean;
  requireAll?: boolean;
  /** Why a program cannot run on this machine. */
  missingToolchain?(recipe: Recipe): string | undefined;
}

export interface ScenarioPlan {
  cases: PlannedCase[];
  plays: Map<RunRecord, { scenario: Scenario; side?: Recipe }>;
}

type Skip = Pick<RunRecord, "skipped" | "unsupported" | "required">;

export function planScenarios(
  service: ServiceOutline,
  scenarios: Scenario[],
  selection: ScenarioSelection = {},
): ScenarioPlan {
  const plan: ScenarioPlan = { cases: [], plays: new Map() };
  for (const scenario of scenarios) {
    const record = caseRecord(service, scenario);
    const sides = (scenario.sides?.length ? scenario.sides : [undefined]).map((side) => ({
      side,
      absence: whyAbsent(service.server, side, selection),
    }));
    const all = sides.flatMap(({ side, absence }) =>
      service.transports.map((transport) => {
        const name = [record.name, ...(side ? [`Side:${side.name}`] : []), transport].join("/");
        const at = { server: service.name, ...(side && { side: side.name }), transport };
        return { side, run: { name, at, ...(whyUnfit(service, scenario, transport) ?? absence) } };
      }),
    );
    const kept = all.filter(
      ({ run }) =>
        (selection.filter?.keeps(record.name, run.name) ?? true) &&
        (selection.transports?.includes(run.at.transport) ?? true),
    );
    if (kept.length === 0) continue;
    const narrowed = kept.length < all.length || sides.some(({ absence }) => absence) || undefined;
    plan.cases.push({ case: { ...record, narrowed }, runs: kept.map(({ run }) => run) });
    for (const { run, side } of kept) plan.plays.set(run, { scenario, side });
  }
  return plan;
}

function caseRecord(
  service: ServiceOutline,
  { suite, name, source, steps, normalisers = [], comparedHeaders = [] }: Scenario,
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
    return { skipped: `the side ${side.name} needs a toolchain, and runs under --all` };
  }
  const skipped = (server && missingToolchain?.(server)) ?? (side && missingToolchain?.(side));
  return skipped === undefined ? undefined : { skipped, required: requireAll };
}
