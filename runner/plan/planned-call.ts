import { IN_PROCESS } from "../contract/transports.js";
import type { PlannedCase, RunRecord } from "../recording/records.js";
import type { Implementation } from "./implementation.js";
import type { ScriptedCase } from "./scripted-case.js";
import type { ConfigSetting } from "./settings.js";

export interface Pair {
  client: Implementation;
  server: Implementation;
}

/** A run of a scripted case, with all that it takes to make it. */
export interface PlannedCall extends Pair {
  run: RunRecord;
  case: ScriptedCase;
  setting: ConfigSetting;
  inProcess: boolean;
}

export interface CallPlan {
  cases: PlannedCase[];
  calls: Map<RunRecord, PlannedCall>;
}

/** Field by field: in V8, an object that is made by spreading another takes several times the memory. */
export function plannedCall(
  { client, server }: Pair,
  scripted: ScriptedCase,
  setting: ConfigSetting,
  run: RunRecord,
): PlannedCall {
  return { client, server, run, case: scripted, setting, inProcess: run.at.transport === IN_PROCESS };
}

/** Adds a case to a plan, unless the filter has left it no run. `planned` counts its runs before the filter. */
export function addCase(
  plan: CallPlan,
  calls: PlannedCall[],
  planned: number,
  extra: Partial<PlannedCase["case"]> = {},
): void {
  const [first] = calls;
  if (!first) return;
  const narrowed = calls.length < planned || undefined;
  plan.cases.push({ case: { ...first.case.record, narrowed, ...extra }, runs: calls.map(({ run }) => run) });
  for (const call of calls) plan.calls.set(call.run, call);
}

/** Why a pair cannot play a case, if it is for want of an extension. */
export function missingExtension({ needs }: ScriptedCase, pair: Pair): string | undefined {
  for (const role of ["client", "server"] as const) {
    const missing = needs[role].find((extension) => !pair[role].extensions.has(extension));
    if (missing) return `${role} ${pair[role].name} does not have the ${missing} extension`;
  }
  return undefined;
}
