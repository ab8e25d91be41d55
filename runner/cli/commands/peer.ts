// `rpc-parity --mode ...`: connectconformance's command line, over the same session as `run`.
import { checkPeerFlags, type PeerFlags } from "../../peer/flags.js";
import { KnownFailingUpdate } from "../../peer/known-failing-update.js";
import { logPlan, runLog } from "../../peer/log.js";
import { planFromFlags } from "../../peer/plan.js";
import { peerPrograms } from "../../peer/programs.js";
import { peerReport } from "../../peer/report.js";
import { ensureTemporarySpace } from "../../process/temporary-folder.js";
import type { RunDescription } from "../../recording/header.js";
import { inert, styleFor } from "../../report/common/text.js";
import { Progress } from "../../report/terminal/progress.js";
import type { PlayOptions } from "../../session/play-options.js";
import { runRecordedSession } from "../../session/recorded-session.js";
import { buildRules } from "../../session/rules.js";
import { readPem } from "../../subjects/programs/server-url.js";
import { ProgramsSubject } from "../../subjects/programs/subject.js";
import type { PlayFlags } from "../flags/shared.js";
import { echoStderr } from "../output/echo-stderr.js";
import { setVerdict } from "../output/ending.js";
import { checkOutput, checkOutputs, writeOutput } from "../output/files.js";
import { print } from "../output/standard-output.js";
import { conclude, invocationOf, playOptionsOf, programRecords } from "./shared-setup.js";

export async function runPeerForm(command: string[], flags: PeerFlags & PlayFlags, words: string[]): Promise<void> {
  const featureFile = flags.conf ?? flags.config;
  const programs = peerPrograms(flags.mode, featureFile, command, flags);
  checkPeerFlags(programs.mode, flags);
  checkOutputs(flags);
  ensureTemporarySpace();
  const verbose = flags.verbose ?? flags.vv;
  const options: PlayOptions = {
    ...playOptionsOf(flags.port ? { ...flags, maxServers: 1 } : flags),
    compat: flags.compat,
    briefJournals: flags.compat && !flags.record && !flags.html,
    bind: bindingOf(flags),
    echoStderr,
    log: verbose ? runLog(programs, flags, say) : undefined,
  };
  const listFile = flags.updateKnownFailing;
  if (listFile !== undefined) checkOutput(listFile);
  const update = listFile === undefined ? undefined : new KnownFailingUpdate(listFile, flags);
  const planning = planFromFlags(programs, update?.flags ?? flags);
  if (verbose) logPlan(flags, programs, planning, say);
  const { plan } = planning;
  const used = [...new Set(plan.calls.values().flatMap(({ client, server }) => [client, server]))];
  const description: RunDescription = {
    invocation: invocationOf(words),
    config: featureFile ?? null,
    programs: programRecords(used, ({ builtIn }) => builtIn),
    rules: await buildRules({ ...flags, standIns: used.filter(({ standIn }) => standIn) }),
  };
  const observer = process.stderr.isTTY && !verbose ? new Progress(process.stderr) : undefined;
  const report = await runRecordedSession([new ProgramsSubject(plan, options)], description, { ...flags, observer });
  await conclude(report, peerReport(report, styleFor(process.stdout, flags)), flags);
  if (!update) return;
  const { lines, message, green } = update.after(programs, report.judgement);
  await writeOutput(update.path, lines);
  process.stderr.write(`${message}\n`);
  if (green) setVerdict(0);
}

function say(line: string): void {
  print(`${inert(line)}\n`);
}

function bindingOf({ bind, port, cert, key }: PeerFlags): PlayOptions["bind"] {
  const pem = (path: string): Buffer => Buffer.from(readPem(path));
  return { host: bind, port, credentials: cert && key ? { cert: pem(cert), key: pem(key) } : undefined };
}
