// Finds the role and the transport in which a program gets furthest.
import { InputError } from "../input/input-error.js";
import type { Role } from "../plan/implementations/implementation.js";
import type { CallPlan } from "../plan/runs/planned-call.js";
import { prepareLaunch } from "../process/launch.js";
import type { Report } from "../report/common/report.js";
import { runRecordedSession } from "../session/recorded-session.js";
import { buildRules } from "../session/rules.js";
import { ProgramsSubject } from "../subjects/programs/subject.js";
import { ContractCheck } from "./contract-check.js";
import { checkClient, checkServer } from "./roles.js";

export interface Diagnosis {
  role: Role;
  check: ContractCheck;
  /** Of the plan's calls, once the program has passed every step before them. */
  report?: Report;
}

/** For each role that the program may have, a small plan per transport. A plan's first call is a plain unary one. */
export async function diagnose(candidates: Map<Role, CallPlan[]>, limitMs: number): Promise<Diagnosis> {
  let best: (Diagnosis & { plan: CallPlan }) | undefined;
  for (const [role, plans] of candidates) {
    for (const plan of plans) {
      const check = await checkContract(role, plan, limitMs);
      if (!best || progressOf(check) > progressOf(best.check)) best = { role, check, plan };
      if (!check.fault?.mayBeTransport) break;
    }
    if (best?.check.recognised) break;
  }
  if (!best) throw new InputError("doctor needs features that allow a unary call without TLS");
  return best.check.fault ? best : { ...best, report: await runPlan(best.plan) };
}

function progressOf({ recognised, passed }: ContractCheck): number {
  return recognised ? passed.length + 1 : 0;
}

async function checkContract(role: Role, { calls }: CallPlan, limitMs: number): Promise<ContractCheck> {
  const [call] = calls.values();
  if (!call) throw new RangeError("the plan has no call");
  const program = { label: "it", command: call[role].command };
  const partner = role === "server" ? call.client : call.server;
  const reference = await prepareLaunch(partner, partner.role, () => {});
  if (typeof reference === "string") throw new InputError(reference);
  return new ContractCheck(program, reference, call, limitMs).run(role === "server" ? checkServer : checkClient);
}

async function runPlan(plan: CallPlan): Promise<Report> {
  const rules = await buildRules({ compat: true });
  const description = { invocation: { before: [], after: [] }, programs: [], rules };
  return runRecordedSession([new ProgramsSubject(plan, { clientProcesses: 1 })], description);
}
