// Client and server programs, as something to explore.

import type { CallPlan } from "../../plan/runs/planned-call.js";
import { readSuite, type Suite } from "../../plan/suites/suite-file.js";
import type { DriveOptions } from "../../session/play-options.js";
import { CallWorkload } from "../../subjects/programs/subject.js";
import type { Target } from "../drafts/generator.js";
import { isPlayable } from "./demands.js";
import { type CallDraft, callDrafts, withoutUnused } from "./draft.js";
import { callEntry } from "./entry.js";

export function callTarget(name: string, plan: (suite: Suite) => CallPlan, options: DriveOptions): Target<CallDraft> {
  let workload: CallWorkload | undefined;
  return {
    drafts: callDrafts(),
    plainest: {},
    isPlayable: (draft) => isPlayable(withoutUnused(draft)),
    entryOf: (draft) => callEntry(withoutUnused(draft)),
    suiteOf: (testCases) => ({ name, axes: ["none"], testCases }),
    async load(file, sink): Promise<CallWorkload> {
      const planned = plan(readSuite(file));
      workload ??= new CallWorkload(planned, { ...options, keepServers: true });
      workload.plan = planned;
      const made = [...planned.calls.values()].filter(({ run }) => !run.skipped);
      await workload.prepare(made, sink);
      return workload;
    },
    async close(sink): Promise<void> {
      const closing = workload;
      workload = undefined;
      await closing?.close(sink);
    },
  };
}
