// `rpc-parity run`, and the same steps for any other command that tests subjects.
import { type Project, readProject } from "../../plan/config/project-config.js";
import { filterOf, type RunFilter } from "../../plan/runs/filter.js";
import { ensureTemporarySpace } from "../../process/temporary-folder.js";
import type { RunDescription } from "../../recording/header.js";
import type { Secrets } from "../../recording/secrets/secrets.js";
import { styleFor } from "../../report/common/text.js";
import { Progress } from "../../report/terminal/progress.js";
import { terminalReport } from "../../report/terminal/terminal.js";
import type { PlayOptions } from "../../session/play-options.js";
import { runRecordedSession } from "../../session/recorded-session.js";
import { buildRules, type RuleFlags, type RuleSources } from "../../session/rules.js";
import type { Subject } from "../../session/subject.js";
import type { SelectionFlags } from "../../subjects/programs/selection.js";
import { ProgramsSubject } from "../../subjects/programs/subject.js";
import { planProject } from "../../subjects/selection.js";
import type { PlayFlags } from "../flags/shared.js";
import { checkOutputs } from "../output/files.js";
import { conclude, invocationOf, playOptionsOf, programRecords, withSecrets } from "./shared-setup.js";

/** What a command has planned. */
interface Planned extends Pick<RuleSources, "programs" | "knownNames" | "wholePlan"> {
  /** Called once all that was asked for is known to be right. */
  subjects(options: PlayOptions, secrets: Secrets): Promise<Subject[]>;
}

export function run(flags: PlayFlags & RuleFlags & SelectionFlags, words: string[]): Promise<void> {
  return testSubjects(flags, words, async (project, filter) => {
    const { plan, services, ...known } = await planProject(project, flags, filter);
    const narrowing = [flags.client, flags.server, flags.serverUrl ?? [], flags.transport, flags.testFile].flat();
    const subjects: Planned["subjects"] = async (options, secrets) => {
      const all: Subject[] = [new ProgramsSubject(plan, options)];
      for (const service of services) {
        all.push(await (await import("../../subjects/service/subject.js")).serviceSubject(service, secrets, options));
      }
      return all;
    };
    return { ...known, subjects, wholePlan: narrowing.length === 0 };
  });
}

/** Does all that is not particular to the subjects: the config, filters, waivers, session, outputs and exit code. */
export function testSubjects(
  flags: PlayFlags & RuleFlags & { config?: string },
  words: string[],
  plan: (project: Project, filter: RunFilter) => Promise<Planned>,
): Promise<void> {
  return withSecrets(async (secrets) => {
    const project = readProject(flags.config);
    checkOutputs(flags);
    ensureTemporarySpace();
    const filter = filterOf(flags);
    const { subjects, programs = [], knownNames, ...planned } = await plan(project, filter);
    filter.refuseUnmatched();
    const wholePlan = planned.wholePlan && filter.isEmpty;
    const description: RunDescription = {
      invocation: invocationOf(words),
      config: project.configFile,
      programs: programRecords(programs),
      waiverFile: flags.waivers || project.waiverFile,
      leftOut: filter.leftOut.size || undefined,
      rules: await buildRules({ ...flags, projectWaivers: project.projectWaivers, programs, wholePlan, knownNames }),
    };
    const options = { ...flags, secrets, observer: new Progress(process.stderr) };
    const report = await runRecordedSession(await subjects(playOptionsOf(flags), secrets), description, options);
    await conclude(report, terminalReport(report, styleFor(process.stdout, flags)), flags);
  });
}
