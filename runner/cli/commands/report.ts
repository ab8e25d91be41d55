// `rpc-parity report`
import { openRecording } from "../../recording/storage/reader.js";
import type { Recording } from "../../recording/storage/recording.js";
import { styleFor } from "../../report/common/text.js";
import type { OutputFlags } from "../../report/formats.js";
import { terminalReport } from "../../report/terminal/terminal.js";
import { type RuleFlags, ruleChanges } from "../../session/rules.js";
import { checkOneRun, judgeRecordings } from "../../session/stored-recordings.js";
import { checkOutputs } from "../output/files.js";
import { conclude } from "./shared-setup.js";

type ReportFlags = OutputFlags & RuleFlags & { trace?: boolean };

export async function report(paths: string[], flags: ReportFlags): Promise<void> {
  checkOutputs(flags);
  const recordings = paths.map(openRecording) as [Recording, ...Recording[]];
  const changed = await ruleChanges(flags);
  checkOneRun(recordings, changed);
  const [{ header }] = recordings;
  const judged = judgeRecordings(recordings, changed(header.rules));
  const whole = { ...judged, header: { ...header, shard: undefined, waiverFile: flags.waivers || header.waiverFile } };
  await conclude(whole, terminalReport(whole, styleFor(process.stdout, flags)), flags);
}
