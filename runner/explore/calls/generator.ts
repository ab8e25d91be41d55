// Generates cases for client and server programs.

import type { CallPlan } from "../../plan/runs/planned-call.js";
import { readSuite, type Suite } from "../../plan/suites/suite-file.js";
import type { PlayOptions } from "../../session/play-options.js";
import { ProgramsSubject } from "../../subjects/programs/subject.js";
import type { CaseGenerator } from "../drafts/generator.js";
import { type CallDraft, callDrafts, withoutUnused } from "./draft.js";
import { callEntry } from "./entry.js";
import { isPlayable } from "./requirements.js";

export function callGenerator(
  name: string,
  plan: (suite: Suite) => CallPlan,
  options: PlayOptions,
): CaseGenerator<CallDraft> {
  let subject: ProgramsSubject | undefined;
  return {
    drafts: callDrafts(),
    plainest: {},
    isPlayable: (draft) => isPlayable(withoutUnused(draft)),
    entryOf: (draft) => callEntry(withoutUnused(draft)),
    suiteOf: (testCases) => ({ name, axes: ["none"], testCases }),
    async load(file): Promise<ProgramsSubject> {
      const planned = plan(readSuite(file));
      subject ??= new ProgramsSubject(planned, { ...options, keepServers: true });
      subject.plan = planned;
      return subject;
    },
    async stop(sink): Promise<void> {
      const closing = subject;
      subject = undefined;
      await closing?.stop(sink);
    },
  };
}
