// Generates cases for client and server programs.
import type { CallPlan } from "../../plan/runs/planned-call.js";
import { readSuite, type Suite } from "../../plan/suites/suite-file.js";
import { ProgramsSubject } from "../../subjects/programs/subject.js";
import type { CaseGenerator, GeneratorOptions } from "../drafts/generator.js";
import { type CallDraft, callDrafts, withoutUnused } from "./draft.js";
import { callEntry } from "./entry.js";
import { isPlayable } from "./requirements.js";

export function callGenerator(plan: (suite: Suite) => CallPlan, given: GeneratorOptions): CaseGenerator<CallDraft> {
  return {
    drafts: callDrafts(),
    plainest: {},
    isPlayable: (draft) => isPlayable(withoutUnused(draft)),
    entryOf: (draft) => callEntry(withoutUnused(draft)),
    suiteOf: (testCases) => ({ name: given.suiteName, axes: ["none"], testCases }),
    async load(file, running): Promise<ProgramsSubject> {
      const planned = plan(readSuite(file));
      if (running instanceof ProgramsSubject) return Object.assign(running, { plan: planned });
      return new ProgramsSubject(planned, { ...given.options, keepServers: true });
    },
  };
}
