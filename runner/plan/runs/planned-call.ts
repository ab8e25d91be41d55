import { toBinary } from "@bufbuild/protobuf";
import { IN_PROCESS } from "../../contract/transports.js";
import { TestCaseSchema } from "../../gen/connectrpc/conformance/v1/suite_pb.js";
import type { CaseRecord, RunRecord } from "../../recording/records.js";
import { metadataOf } from "../../recording/scripted-call.js";
import type { Implementation } from "../implementations/implementation.js";
import type { ConfigSetting } from "../implementations/settings.js";
import type { ScriptedCase } from "../suites/scripted-case.js";
import { NO_TRANSPORT, type PlanEntry, type Skip } from "./accounting.js";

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
  cases: (PlanEntry & { scripted: ScriptedCase })[];
  /** A run with no transport has no call. */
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

/** The skipped run that stands for a case which a pair has no way to play. */
export function unplayedRun(name: string, { client, server }: Pair, why: Skip): RunRecord {
  return { name, at: { client: client.name, server: server.name, transport: NO_TRANSPORT }, ...why };
}

/** Adds a case to a plan, unless the filter has left it no run. */
export function addCase(
  plan: CallPlan,
  scripted: ScriptedCase,
  { calls, unplayed = [] }: { calls: PlannedCall[]; unplayed?: RunRecord[] },
  extra: Partial<CaseRecord>,
): void {
  const runs = [...calls.map(({ run }) => run), ...unplayed];
  if (runs.length === 0) return;
  const { requestHeaders, rawRequest } = scripted.request;
  const sentHeaders = metadataOf([...requestHeaders, ...(rawRequest?.headers ?? [])]);
  const content = (): string => toBinary(TestCaseSchema, scripted.testCase).toBase64();
  plan.cases.push({ case: { ...scripted.record, ...extra }, runs, scripted, content, sentHeaders });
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
