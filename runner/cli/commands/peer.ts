// `rpc-parity --mode ...`: connectconformance's command line, over the same plan, drive and judge as `run`.

import { InputError } from "../../input/input-error.js";
import type { PeerFlags } from "../../peer/flags.js";
import { echoStderr, logPlan, runLog } from "../../peer/log.js";
import { peerPlan } from "../../peer/planning.js";
import { type Mode, type PeerPrograms, peerPrograms } from "../../peer/programs.js";
import { peerReport } from "../../peer/report.js";
import { waiversOf } from "../../plan/implementations/catalogue.js";
import type { CallPlan } from "../../plan/runs/planned-call.js";
import { ensureTemporarySpace } from "../../process/temporary-folder.js";
import type { RunDescription } from "../../recording/header.js";
import { styleFor } from "../../report/common/text.js";
import { Progress } from "../../report/terminal/progress.js";
import type { DriveOptions } from "../../session/play-options.js";
import { runSession } from "../../session/session.js";
import { readPem } from "../../subjects/programs/server-url.js";
import { CallWorkload } from "../../subjects/programs/subject.js";
import { checkOutputs } from "../output/files.js";
import { conclude, driveOptionsOf, invocationOf, programRecords } from "./shared-setup.js";

const MAX_PORT = 65_535;

export async function runPeerForm(command: string[], flags: PeerFlags, words: string[]): Promise<void> {
  const featureFile = flags.conf ?? flags.config;
  const programs = peerPrograms(flags.mode, featureFile, command, flags);
  checkFlags(programs.mode, flags);
  const listFile = flags.updateKnownFailing;
  checkOutputs(flags);
  ensureTemporarySpace();
  const verbose = flags.verbose ?? flags.vv;
  const options: DriveOptions = {
    ...driveOptionsOf(flags.port ? { ...flags, maxServers: 1 } : flags),
    compat: flags.compat,
    briefJournals: flags.compat && !flags.record && !flags.html,
    bind: bindingOf(flags),
    echoStderr,
    log: verbose ? runLog(programs, flags) : undefined,
  };
  const update =
    listFile === undefined
      ? undefined
      : new (await import("./update-known-failing.js")).KnownFailingUpdate(listFile, flags);
  const planning = peerPlan(programs, update?.flags ?? flags);
  if (verbose) logPlan(flags, programs, planning);
  const { plan } = planning;
  const { record, shard } = flags;
  const progress = process.stderr.isTTY && !verbose ? new Progress(process.stderr) : undefined;
  const report = await runSession([new CallWorkload(plan, options)], describe(plan, programs, flags, words), {
    record,
    shard,
    progress,
  });
  await conclude(report, peerReport(report, styleFor(process.stdout, flags)), flags);
  await update?.write(programs, report.judgement);
}

function checkFlags(mode: Mode, { port, bind, cert, key, parallel, maxServers = 1 }: PeerFlags): void {
  const clientOnly = Object.entries({ port, bind, cert, key }).find(([, value]) => value !== undefined);
  if (clientOnly && mode !== "client") throw new InputError(`--${clientOnly[0]} applies to --mode client only`);
  if (parallel !== undefined && mode !== "server") throw new InputError("--parallel applies to --mode server only");
  if (port && port > MAX_PORT) throw new InputError(`--port has to be at most ${MAX_PORT}`);
  if (port && maxServers > 1)
    throw new InputError("--port allows one server at a time, so --max-servers cannot be above 1");
  if ((cert === undefined) !== (key === undefined)) throw new InputError("--cert and --key go together");
}

function bindingOf({ bind, port, cert, key }: PeerFlags): DriveOptions["bind"] {
  const pem = (path: string): Buffer => Buffer.from(readPem(path));
  return { host: bind, port, credentials: cert && key ? { cert: pem(cert), key: pem(key) } : undefined };
}

function describe(
  { calls }: CallPlan,
  { mode }: PeerPrograms,
  { compat = false, strict = false, conf, config }: PeerFlags,
  words: string[],
): RunDescription {
  const used = [...new Set([...calls.values()].flatMap(({ client, server }) => [client, server]))];
  return {
    invocation: invocationOf(words),
    config: conf ?? config ?? null,
    programs: programRecords(used, ({ builtIn }) => builtIn),
    rules: {
      waivers: used.filter(({ standIn }) => standIn).flatMap((program) => waiversOf(program, true)),
      blindSpots: [],
      strict,
      compat,
      cancelStandsForDeadline: mode === "server",
      wholePlan: false,
    },
  };
}
