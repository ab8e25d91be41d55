// The plan of `rpc-parity run`: each case, on each pair, on each transport that both sides speak.
import { HTTPVersion, StreamType } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import { TestSuite_TestMode } from "../../gen/connectrpc/conformance/v1/suite_pb.js";
import type { RunRecord, UserNormaliser } from "../../recording/records.js";
import { type Implementation, isReference } from "../implementations/implementation.js";
import { type ScriptedCase, scriptedCase } from "../suites/scripted-case.js";
import type { Suite } from "../suites/suite-file.js";
import { NO_TRANSPORT, type Requested, requireOneRun, type Skip, type TransportChoice } from "./accounting.js";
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
import { type SharedSetting, settingsForCase, sharedSettingsOf } from "./shared-settings.js";
import { whyUnplayed } from "./unplayed.js";

export interface RunPlanOptions {
  /** A suite that is not built in may run its client or server cases between any two programs. */
  suites: { suite: Suite; builtIn: boolean; requested?: Requested }[];
  pairs: Pair[];
  /** The programs that have to have a run. */
  requestedPrograms?: Map<Implementation, Requested>;
  normalisers?: UserNormaliser[];
  codecs: string[];
  compressions: string[];
  /** Left out, it is all of them. */
  transports?: TransportChoice;
  filter: RunFilter;
  /** Why an implementation cannot run here, and whether that keeps the command from being green. */
  unavailable(implementation: Implementation): { reason: string; required: boolean } | undefined;
}

/** A pair, with the settings that both programs support, and those of them that the config's axes allow. */
interface PlannedPair {
  pair: Pair;
  shared: SharedSetting[];
  allowed: SharedSetting[];
  /** False for the reference pair where it runs only to be compared with the others. */
  tested: boolean;
}

/** The calls that one pair would make for one case. */
interface PairCalls {
  planned: PlannedPair;
  fitsMode: boolean;
  /** On every transport, on the selected ones, and after the filter too. */
  all: PlannedCall[];
  selected: PlannedCall[];
  kept: PlannedCall[];
}

type SuiteEntry = RunPlanOptions["suites"][number];

export function planRun(options: RunPlanOptions): CallPlan {
  const plannedPairs = plannedPairsOf(options);
  const drafts = options.suites.flatMap((entry) => draftsOf(entry, plannedPairs, options));
  const pairsWithRuns = new Set(
    drafts.flatMap(({ byPair }) => byPair.flatMap((each) => (each.kept[0] ? [each.planned] : []))),
  );
  const plan: CallPlan = { cases: [], calls: new Map() };
  const runsByOwner = new Map<Implementation | SuiteEntry, RunRecord[]>();
  const account = (entry: SuiteEntry, { pair, tested }: PlannedPair, run: RunRecord): void => {
    for (const owner of tested ? [entry, pair.client, pair.server] : [pair.client, pair.server]) {
      runsByOwner.getOrInsert(owner, []).push(run);
    }
  };
  for (const { entry, scripted, byPair } of drafts) {
    const { name, expectation, expectedJournal } = scripted.record;
    const unplayed = pairsListedAsSkipping(entry, byPair, pairsWithRuns).flatMap((calls) => {
      const { pair } = calls.planned;
      const why = calls.fitsMode
        ? whyUnplayed(entry.suite, scripted.testCase, calls.planned, calls.all, options)
        : { skipped: otherModeText(entry.suite.definition) };
      const run = unplayedRun(`${pairName(name, pair.client.name, pair.server.name)}/${NO_TRANSPORT}`, pair, why);
      account(entry, calls.planned, run);
      return options.filter.keeps(name, run.name) ? [run] : [];
    });
    for (const { planned, selected } of byPair) for (const { run } of selected) account(entry, planned, run);
    addCase(
      plan,
      scripted,
      { calls: byPair.flatMap(({ kept }) => kept), unplayed },
      {
        narrowed: byPair.some(({ all, kept }) => kept.length < all.length) || undefined,
        normalisers: options.normalisers?.length ? options.normalisers : undefined,
        expectsNothing: !(entry.builtIn || expectation || expectedJournal) || undefined,
      },
    );
  }
  for (const [program, requested] of options.requestedPrograms ?? []) {
    requireOneRun(`${program.role} ${program.name}`, requested, runsByOwner.get(program) ?? []);
  }
  for (const entry of options.suites) {
    if (entry.requested) requireOneRun(entry.suite.file, entry.requested, runsByOwner.get(entry) ?? []);
  }
  return plan;
}

function plannedPairsOf({ pairs, codecs, compressions }: RunPlanOptions): PlannedPair[] {
  const isBaseline = ({ client, server }: Pair): boolean => isReference(client) && isReference(server);
  return pairs.map((pair) => {
    const shared = sharedSettingsOf(pair);
    const allowed = shared.filter(({ at }) => codecs.includes(at.codec) && compressions.includes(at.compression));
    return { pair, shared, allowed, tested: pairs.length === 1 || !isBaseline(pair) };
  });
}

function draftsOf(
  entry: SuiteEntry,
  plannedPairs: PlannedPair[],
  options: RunPlanOptions,
): { entry: SuiteEntry; scripted: ScriptedCase; byPair: PairCalls[] }[] {
  const { suite, builtIn } = entry;
  const { filter, transports } = options;
  const relevant = plannedPairs.map((planned) => {
    const fits = fitsMode(suite, planned.pair, builtIn);
    const settings = fits ? planned.allowed.filter(({ setting }) => isRelevant(suite.definition, setting)) : [];
    return { planned, fits, settings };
  });
  return suite.definition.testCases.map((testCase) => {
    const scripted = scriptedCase(suite, testCase);
    const byPair = relevant.map(({ planned, fits, settings }): PairCalls => {
      const { pair } = planned;
      const all = settingsForCase(testCase, settings, pair, suite).map((each) => callOn(each, pair, scripted, options));
      const isSelected = ({ run }: PlannedCall): boolean => transports?.names.includes(run.at.transport) ?? true;
      // The filter sees every run, so that a pattern is not taken for a typo under `--transport`.
      const kept = all.filter((call) => filter.keeps(scripted.record.name, call.run.name) && isSelected(call));
      return { planned, fitsMode: fits, all, selected: all.filter(isSelected), kept };
    });
    return { entry, scripted, byPair };
  });
}

/**
 * The pairs that have no run of a case and are listed as skipping it. For a built-in case that is so only if the case
 * or the pair would otherwise be missing from the report: nobody needs telling that a gRPC library has no Connect.
 */
function pairsListedAsSkipping(
  { builtIn }: SuiteEntry,
  byPair: PairCalls[],
  pairsWithRuns: Set<PlannedPair>,
): PairCalls[] {
  const tested = byPair.filter(({ planned }) => planned.tested);
  const isPlayed = tested.some(({ selected }) => selected.length > 0);
  return tested.filter(({ planned, fitsMode, selected }) => {
    const wouldVanish = !isPlayed || !pairsWithRuns.has(planned);
    return selected.length === 0 && (builtIn ? fitsMode && wouldVanish : fitsMode || wouldVanish);
  });
}

/** A suite for one side is written against the reference on the other. */
function fitsMode({ definition: { mode } }: Suite, { client, server }: Pair, builtIn: boolean): boolean {
  if (mode === TestSuite_TestMode.UNSPECIFIED) return true;
  if (isReference(mode === TestSuite_TestMode.CLIENT ? server : client)) return true;
  return !builtIn && !isReference(client) && !isReference(server);
}

function callOn(shared: SharedSetting, pair: Pair, scripted: ScriptedCase, options: RunPlanOptions): PlannedCall {
  const { at, setting } = shared;
  const run = { name: runName(scripted.record.name, at), at };
  return plannedCall(pair, scripted, setting, Object.assign(run, whySkipped(shared, pair, scripted, options)));
}

function whySkipped(
  { setting, streamTypes }: SharedSetting,
  pair: Pair,
  scripted: ScriptedCase,
  { unavailable }: RunPlanOptions,
): Skip {
  const { streamType } = scripted.request;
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

function runName(
  caseName: string,
  { client, server, transport, codec, compression, tls }: SharedSetting["at"],
): string {
  const secured = tls === "off" ? "" : `/TLS:${tls}`;
  return `${pairName(caseName, client, server)}/${transport}/${codec}/${compression}${secured}`;
}
