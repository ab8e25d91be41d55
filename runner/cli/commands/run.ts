// `rpc-parity run`

import { readWaiverFile } from "../../judge/waivers/waiver-file.js";
import { type Project, readProject } from "../../plan/config/project-config.js";
import { waiversOf } from "../../plan/implementations/catalogue.js";
import type { Implementation } from "../../plan/implementations/implementation.js";
import { ensureTemporarySpace } from "../../process/temporary-folder.js";
import type { RunDescription } from "../../recording/header.js";
import type { Secrets } from "../../recording/secrets/secrets.js";
import type { Waiver } from "../../recording/waiver.js";
import { styleFor } from "../../report/common/text.js";
import { Progress } from "../../report/terminal/progress.js";
import { terminalReport } from "../../report/terminal/terminal.js";
import { runSession } from "../../session/session.js";
import type { Workload } from "../../session/subject.js";
import { CallWorkload } from "../../subjects/programs/subject.js";
import { planProject, type SelectionFlags } from "../../subjects/selection.js";
import type { DriveFlags } from "../flags/shared.js";
import { checkOutputs } from "../output/files.js";
import { conclude, driveOptionsOf, filterOf, invocationOf, programRecords, withSecrets } from "./shared-setup.js";

export interface RunFlags extends DriveFlags, SelectionFlags {
  /** False for `--no-waivers`. */
  waivers?: string | false;
}

export function run(flags: RunFlags, words: string[]): Promise<void> {
  return withSecrets((secrets) => runProject(flags, words, secrets));
}

async function runProject(flags: RunFlags, words: string[], secrets: Secrets): Promise<void> {
  const project = readProject(flags.config);
  const waiverFile = flags.waivers || project.waiverFile;
  checkOutputs(flags);
  ensureTemporarySpace();
  const filter = filterOf(flags);
  const { plan, programs, services, knownNames } = await planProject(project, flags, filter);
  filter.refuseUnmatched();
  const description: RunDescription = {
    invocation: invocationOf(words),
    config: project.configFile,
    programs: programRecords(programs),
    waiverFile,
    leftOut: filter.leftOut.size || undefined,
    rules: {
      knownNames,
      waivers: selectWaivers(project, programs, flags),
      blindSpots: programs.flatMap(({ blindSpots }) => blindSpots),
      strict: flags.strict ?? false,
      compat: false,
      cancelStandsForDeadline: false,
      wholePlan:
        filter.isEmpty &&
        [flags.client, flags.server, flags.serverUrl ?? [], flags.transport, flags.testFile].flat().length === 0,
    },
  };
  const options = driveOptionsOf(flags);
  const workloads: Workload[] = [new CallWorkload(plan, options)];
  for (const service of services) {
    workloads.push(
      await (await import("../../subjects/service/subject.js")).serviceWorkload(service, secrets, options),
    );
  }
  const { record, shard } = flags;
  const report = await runSession(workloads, description, {
    record,
    shard,
    secrets,
    progress: new Progress(process.stderr),
  });
  await conclude(report, terminalReport(report, styleFor(process.stdout, flags)), flags);
}

export function selectWaivers(
  { hasWaiverFile, waiverFile }: Project,
  programs: Implementation[],
  { waivers }: Pick<RunFlags, "waivers">,
): Waiver[] {
  if (waivers === false) return [];
  const wanted = waivers ?? (hasWaiverFile ? waiverFile : undefined);
  return [
    ...(wanted === undefined ? [] : readWaiverFile(wanted)),
    ...programs.flatMap((program) => waiversOf(program, false)),
  ];
}
