// `rpc-parity run`
import { readProject } from "../../plan/config/project-config.js";
import { filterOf } from "../../plan/runs/filter.js";
import { ensureTemporarySpace } from "../../process/temporary-folder.js";
import type { RunDescription } from "../../recording/header.js";
import type { Secrets } from "../../recording/secrets/secrets.js";
import { styleFor } from "../../report/common/text.js";
import { Progress } from "../../report/terminal/progress.js";
import { terminalReport } from "../../report/terminal/terminal.js";
import { runRecordedSession } from "../../session/recorded-session.js";
import { buildRules, type RuleFlags } from "../../session/rules.js";
import type { Subject } from "../../session/subject.js";
import type { SelectionFlags } from "../../subjects/programs/selection.js";
import { ProgramsSubject } from "../../subjects/programs/subject.js";
import { planProject } from "../../subjects/selection.js";
import type { PlayFlags } from "../flags/shared.js";
import { checkOutputs } from "../output/files.js";
import { conclude, invocationOf, playOptionsOf, programRecords, withSecrets } from "./shared-setup.js";

type RunFlags = PlayFlags & SelectionFlags & RuleFlags;

export function run(flags: RunFlags, words: string[]): Promise<void> {
  return withSecrets((secrets) => runProject(flags, words, secrets));
}

async function runProject(flags: RunFlags, words: string[], secrets: Secrets): Promise<void> {
  const project = readProject(flags.config);
  checkOutputs(flags);
  ensureTemporarySpace();
  const filter = filterOf(flags);
  const { plan, programs, services, knownNames } = await planProject(project, flags, filter);
  filter.refuseUnmatched();
  const narrowing = [flags.client, flags.server, flags.serverUrl ?? [], flags.transport, flags.testFile].flat();
  const wholePlan = filter.isEmpty && narrowing.length === 0;
  const description: RunDescription = {
    invocation: invocationOf(words),
    config: project.configFile,
    programs: programRecords(programs),
    waiverFile: flags.waivers || project.waiverFile,
    leftOut: filter.leftOut.size || undefined,
    rules: await buildRules({ ...flags, projectWaivers: project.projectWaivers, programs, wholePlan, knownNames }),
  };
  const options = playOptionsOf(flags);
  const subjects: Subject[] = [new ProgramsSubject(plan, options)];
  for (const service of services) {
    subjects.push(await (await import("../../subjects/service/subject.js")).serviceSubject(service, secrets, options));
  }
  const observer = new Progress(process.stderr);
  const report = await runRecordedSession(subjects, description, { ...flags, secrets, observer });
  await conclude(report, terminalReport(report, styleFor(process.stdout, flags)), flags);
}
