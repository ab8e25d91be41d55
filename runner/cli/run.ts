// `rpc-parity run`

import { CallWorkload } from "../drive/call-workload.js";
import { ensureTemporarySpace } from "../drive/temporary-folder.js";
import type { Workload } from "../drive/workload.js";
import { readWaiverFile } from "../judge/waiver-file.js";
import { waiversOf } from "../plan/catalogue.js";
import type { Implementation } from "../plan/implementation.js";
import { type Project, readProject } from "../plan/project-config.js";
import type { RunDescription } from "../recording/header.js";
import type { Secrets } from "../recording/secrets.js";
import type { Waiver } from "../recording/waiver.js";
import { Progress } from "../report/progress.js";
import { terminalReport } from "../report/terminal.js";
import { styleFor } from "../report/text.js";
import { runSession } from "../session/session.js";
import type { DriveFlags } from "./flags.js";
import { checkOutputs } from "./outputs.js";
import { planProject, type SelectionFlags } from "./selection.js";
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
    workloads.push(await (await import("../service/drive/workload.js")).serviceWorkload(service, secrets, options));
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
