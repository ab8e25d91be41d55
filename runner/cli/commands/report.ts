// `rpc-parity report`
import { readWaiverFile } from "../../judge/waivers/waiver-file.js";
import type { Header } from "../../recording/header.js";
import { openRecording } from "../../recording/storage/reader.js";
import type { Recording } from "../../recording/storage/recording.js";
import type { Waiver } from "../../recording/waiver.js";
import { styleFor } from "../../report/common/text.js";
import { terminalReport } from "../../report/terminal/terminal.js";
import { checkOneRun, judgeRecordings } from "../../session/judging.js";
import type { OutputFlags } from "../flags/shared.js";
import { checkOutputs } from "../output/files.js";
import { conclude } from "./shared-setup.js";

export interface ReportFlags extends OutputFlags {
  /** False for `--no-waivers`. */
  waivers?: string | false;
  strict?: boolean;
  trace?: boolean;
}

export async function report(paths: string[], flags: ReportFlags): Promise<void> {
  checkOutputs(flags);
  const recordings = paths.map(openRecording) as [Recording, ...Recording[]];
  checkOneRun(recordings, { strict: flags.strict, keepsWaiver: keptWaivers(flags) });
  const [{ header }] = recordings;
  const judged = judgeRecordings(recordings, {
    waivers: waiversFor(header, flags),
    strict: flags.strict ?? header.rules.strict,
  });
  const whole = { ...judged, header: { ...header, shard: undefined, waiverFile: flags.waivers || header.waiverFile } };
  await conclude(whole, terminalReport(whole, styleFor(process.stdout, flags)), flags);
}

function waiversFor({ rules }: Header, { waivers }: ReportFlags): Waiver[] {
  return [...(waivers ? readWaiverFile(waivers) : []), ...rules.waivers.filter(keptWaivers({ waivers }))];
}

/** Which of a recording's own waivers still apply. A file takes the place of the project's, and not of a program's. */
function keptWaivers({ waivers }: ReportFlags): (waiver: Waiver) => boolean {
  return ({ owner }) => waivers === undefined || (waivers !== false && owner !== undefined);
}
