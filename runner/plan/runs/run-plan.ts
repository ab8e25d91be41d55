// The plan of `rpc-parity run`: each case, on each pair, on each transport that both sides speak.
import { HTTPVersion, StreamType } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import { type TestCase, TestSuite_TestMode } from "../../gen/connectrpc/conformance/v1/suite_pb.js";
import type { RunRecord, UserNormaliser } from "../../recording/records.js";
import { type Implementation, isReference } from "../implementations/implementation.js";
import { type ScriptedCase, scriptedCase } from "../suites/scripted-case.js";
import type { Suite } from "../suites/suite-file.js";
import { type Demand, NO_TRANSPORT, requireOneRun, type TransportChoice } from "./accounting.js";
import { type Channel, channelsFor, channelsOf } from "./channels.js";
import type { RunFilter } from "./filter.js";
import { otherModeText } from "./needs.js";
import {
  addCase,
  type CallPlan,
  missingExtension,
  type Pair,
  type PlannedCall,
  plannedCall,
  unplayedRun,
} from "./planned-call.js";
import { isRelevant } from "./relevance.js";
import { whyUnplayed } from "./unplayed.js";

export interface RunPlanOptions {
  /** A suite that is not built in may run its client or server cases between any two programs. */
  suites: { suite: Suite; builtIn: boolean; demand?: Demand }[];
  pairs: Pair[];
  /** The programs that have to have a run. */
  demands?: Map<Implementation, Demand>;
  normalisers?: UserNormaliser[];
  codecs: string[];
  compressions: string[];
  /** Left out, it is all of them. */
  transports?: TransportChoice;
  filter: RunFilter;
  /** Why an implementation cannot run here, and whether that keeps the run from being green. */
  unavailable(implementation: Implementation): { reason: string; required: boolean } | undefined;
}

/** A pair, with the channels that both sides have, and those of them that the config's axes allow. */
interface Meeting {
  pair: Pair;
  shared: Channel[];
  allowed: Channel[];
  /** It is not the reference pair that goes along with the others as one more voice. */
  tested: boolean;
}

/** What one pair makes of one case. */
interface Share {
  meeting: Meeting;
  fitsMode: boolean;
  /** On every transport, on the selected ones, and after the filter too. */
  all: PlannedCall[];
  selected: PlannedCall[];
  kept: PlannedCall[];
}

type SuiteEntry = RunPlanOptions["suites"][number];

export function planRun(options: RunPlanOptions): CallPlan {
  const meetings = meetingsOf(options);
  const drafts = options.suites.flatMap((entry) => draftsOf(entry, meetings, options));
  const busy = new Set(drafts.flatMap(({ shares }) => shares.flatMap((each) => (each.kept[0] ? [each.meeting] : []))));
  const plan: CallPlan = { cases: [], calls: new Map() };
  const demanded = new Map<Implementation | SuiteEntry, RunRecord[]>();
  const account = (entry: SuiteEntry, { pair, tested }: Meeting, run: RunRecord): void => {
    for (const owner of tested ? [entry, pair.client, pair.server] : [pair.client, pair.server]) {
      demanded.getOrInsert(owner, []).push(run);
    }
  };
  for (const { entry, scripted, shares } of drafts) {
    const { name, expectation, expectedJournal } = scripted.record;
    const unplayed = gapsOf(entry, shares, busy).flatMap((share) => {
      const { pair } = share.meeting;
      const why = share.fitsMode
        ? whyUnplayed(entry.suite, scripted.testCase, share.meeting, share.all, options)
        : { skipped: otherModeText(entry.suite.definition) };
      const run = unplayedRun(`${pairName(name, pair.client.name, pair.server.name)}/${NO_TRANSPORT}`, pair, why);
      account(entry, share.meeting, run);
      return options.filter.keeps(name, run.name) ? [run] : [];
    });
    for (const { meeting, selected } of shares) for (const { run } of selected) account(entry, meeting, run);
    addCase(
      plan,
      scripted,
      { calls: shares.flatMap(({ kept }) => kept), unplayed },
      {
        narrowed: shares.some(({ all, kept }) => kept.length < all.length) || undefined,
        normalisers: options.normalisers?.length ? options.normalisers : undefined,
        expectsNothing: !(entry.builtIn || expectation || expectedJournal) || undefined,
      },
    );
  }
  for (const [program, demand] of options.demands ?? []) {
    requireOneRun(`${program.role} ${program.name}`, demand, demanded.get(program) ?? []);
  }
  for (const entry of options.suites) {
    if (entry.demand) requireOneRun(entry.suite.file, entry.demand, demanded.get(entry) ?? []);
  }
  return plan;
}

function meetingsOf({ pairs, codecs, compressions }: RunPlanOptions): Meeting[] {
  const isBaseline = ({ client, server }: Pair): boolean => isReference(client) && isReference(server);
  return pairs.map((pair) => {
    const shared = channelsOf(pair);
    const allowed = shared.filter(({ at }) => codecs.includes(at.codec) && compressions.includes(at.compression));
    return { pair, shared, allowed, tested: pairs.length === 1 || !isBaseline(pair) };
  });
}

function draftsOf(
  entry: SuiteEntry,
  meetings: Meeting[],
  options: RunPlanOptions,
): { entry: SuiteEntry; scripted: ScriptedCase; shares: Share[] }[] {
  const { suite, builtIn } = entry;
  const { filter, transports } = options;
  const relevant = meetings.map((meeting) => {
    const fits = fitsMode(suite, meeting.pair, builtIn);
    const open = fits ? meeting.allowed.filter(({ setting }) => isRelevant(suite.definition, setting)) : [];
    return { meeting, fits, open };
  });
  return suite.definition.testCases.map((testCase) => {
    const scripted = scriptedCase(suite, testCase);
    const shares = relevant.map(({ meeting, fits, open }): Share => {
      const { pair } = meeting;
      const all = channelsFor(testCase, open, pair, suite).map((each) =>
        callOn(each, pair, scripted, testCase, options),
      );
      const isSelected = ({ run }: PlannedCall): boolean => transports?.names.includes(run.at.transport) ?? true;
      // The filter meets every run, so that a pattern is not taken for a typo under `--transport`.
      const kept = all.filter((call) => filter.keeps(scripted.record.name, call.run.name) && isSelected(call));
      return { meeting, fitsMode: fits, all, selected: all.filter(isSelected), kept };
    });
    return { entry, scripted, shares };
  });
}

/**
 * The pairs that have no run of a case and are listed as skipping it. For a built-in case that is so only if the case
 * or the pair would otherwise be missing from the report: nobody needs telling that a gRPC library has no Connect.
 */
function gapsOf({ builtIn }: SuiteEntry, shares: Share[], busy: Set<Meeting>): Share[] {
  const tested = shares.filter(({ meeting }) => meeting.tested);
  const isPlayed = tested.some(({ selected }) => selected.length > 0);
  return tested.filter(({ meeting, fitsMode, selected }) => {
    const wouldVanish = !isPlayed || !busy.has(meeting);
    return selected.length === 0 && (builtIn ? fitsMode && wouldVanish : fitsMode || wouldVanish);
  });
}

/** A suite for one side is written against the reference on the other. */
function fitsMode({ definition: { mode } }: Suite, { client, server }: Pair, builtIn: boolean): boolean {
  if (mode === TestSuite_TestMode.UNSPECIFIED) return true;
  if (isReference(mode === TestSuite_TestMode.CLIENT ? server : client)) return true;
  return !builtIn && !isReference(client) && !isReference(server);
}

function callOn(
  channel: Channel,
  pair: Pair,
  scripted: ScriptedCase,
  testCase: TestCase,
  options: RunPlanOptions,
): PlannedCall {
  const { at, setting } = channel;
  const streamType = testCase.request?.streamType ?? StreamType.UNARY;
  const run = { name: runName(scripted.record.name, at), at };
  return plannedCall(
    pair,
    scripted,
    setting,
    Object.assign(run, whySkipped(channel, streamType, pair, scripted, options)),
  );
}

function whySkipped(
  { setting, streamTypes }: Channel,
  streamType: StreamType,
  pair: Pair,
  scripted: ScriptedCase,
  { unavailable }: RunPlanOptions,
): Pick<RunRecord, "skipped" | "unsupported" | "required"> {
  const overHttp1 = setting.version === HTTPVersion.HTTP_VERSION_1;
  if (overHttp1 && streamType === StreamType.FULL_DUPLEX_BIDI_STREAM) {
    return { skipped: "HTTP/1.1 cannot carry a full duplex stream", unsupported: true };
  }
  const unable = (["client", "server"] as const).find((role) => !streamTypes[role].has(streamType));
  const kind = `${scripted.record.call?.streamType} calls${overHttp1 ? " on HTTP/1.1" : ""}`;
  const lack = unable ? `${unable} ${pair[unable].name} does not support ${kind}` : missingExtension(scripted, pair);
  if (lack) return { skipped: lack, unsupported: true };
  for (const { role, name, cannotRun } of [pair.client, pair.server]) {
    const entry = cannotRun?.find(({ covers }) => covers(scripted.record.name));
    if (entry) return { skipped: `${role} ${name}: ${entry.reason}`, unsupported: true };
  }
  const absent = unavailable(pair.client) ?? unavailable(pair.server);
  return absent ? { skipped: absent.reason, required: absent.required } : {};
}

function pairName(caseName: string, client: string, server: string): string {
  return `${caseName}/Client:${client}/Server:${server}`;
}

function runName(caseName: string, { client, server, transport, codec, compression, tls }: Channel["at"]): string {
  const secured = tls === "off" ? "" : `/TLS:${tls}`;
  return `${pairName(caseName, client, server)}/${transport}/${codec}/${compression}${secured}`;
}
