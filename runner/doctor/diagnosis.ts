// Finds the role and the transport in which a program gets furthest.

import { InputError } from "../input/input-error.js";
import type { Implementation, Role } from "../plan/implementations/implementation.js";
import type { CallPlan } from "../plan/runs/planned-call.js";
import type { Launch } from "../process/child.js";
import { prepareLaunch } from "../process/launch.js";
import type { Report } from "../report/common/report.js";
import { runSession } from "../session/session.js";
import { CallWorkload } from "../subjects/programs/subject.js";
import { Examination } from "./examination.js";
import { examineClient, examineServer } from "./roles.js";

export interface Diagnosis {
  role: Role;
  examination: Examination;
  /** Of the plan's calls, once the program has passed every step before them. */
  report?: Report;
}

/** For each role that the program may have, a small plan per transport. A plan's first call is a plain unary one. */
export async function diagnose(candidates: Map<Role, CallPlan[]>, limitMs: number): Promise<Diagnosis> {
  let best: (Diagnosis & { plan: CallPlan }) | undefined;
  for (const [role, plans] of candidates) {
    for (const plan of plans) {
      const examination = await examine(role, plan, limitMs);
      if (!best || progressOf(examination) > progressOf(best.examination)) best = { role, examination, plan };
      if (!examination.symptom?.mayBeTransport) break;
    }
    if (best?.examination.recognised) break;
  }
  if (!best) throw new InputError("doctor needs features that allow a unary call without TLS");
  return best.examination.symptom ? best : { ...best, report: await runPlan(best.plan) };
}

function progressOf({ recognised, passed }: Examination): number {
  return recognised ? passed.length + 1 : 0;
}

async function examine(role: Role, { calls }: CallPlan, limitMs: number): Promise<Examination> {
  const [call] = calls.values();
  if (!call) throw new RangeError("the plan has no call");
  const program = { label: "it", command: call[role].command };
  const reference = await launchOf(role === "server" ? call.client : call.server);
  return new Examination(program, reference, call, limitMs).walk(role === "server" ? examineServer : examineClient);
}

async function launchOf(implementation: Implementation): Promise<Launch> {
  const ignore = (): void => {};
  const sink = { attempt: ignore, fault: ignore, notice: ignore };
  const launch = await prepareLaunch(implementation, implementation.role, sink);
  if (typeof launch === "string") throw new InputError(launch);
  return launch;
}

function runPlan(plan: CallPlan): Promise<Report> {
  const rules = { waivers: [], blindSpots: [], strict: false, cancelStandsForDeadline: false, wholePlan: false };
  const description = { invocation: { before: [], after: [] }, programs: [], rules: { ...rules, compat: true } };
  return runSession([new CallWorkload(plan, { clientProcesses: 1 })], description, {});
}
