// The plan of `rpc-parity run`: each case, on each pair, on each transport that both sides speak.
import { IN_PROCESS, TRANSPORTS } from "../contract/transports.js";
import { HTTPVersion, StreamType } from "../gen/connectrpc/conformance/v1/config_pb.js";
import { type TestCase, TestSuite_TestMode } from "../gen/connectrpc/conformance/v1/suite_pb.js";
import type { Coordinates, RunRecord } from "../recording/records.js";
import { alongAxes } from "./axes.js";
import { coordinatesOf } from "./coordinates.js";
import type { RunFilter } from "./filter.js";
import { type Implementation, isReference } from "./implementation.js";
import { fitsCase, isRelevant } from "./peer-permutations.js";
import { addCase, type CallPlan, missingExtension, type Pair, type PlannedCall, plannedCall } from "./planned-call.js";
import { type ScriptedCase, scriptedCase } from "./scripted-case.js";
import type { ConfigSetting } from "./settings.js";
import type { Suite } from "./suite-file.js";

export interface RunPlanOptions {
  /** A suite that is not built in may run its client or server cases between any two programs. */
  suites: { suite: Suite; builtIn: boolean }[];
  pairs: Pair[];
  codecs: string[];
  compressions: string[];
  /** Left out, it is all of them. */
  transports?: string[];
  filter: RunFilter;
  /** Why an implementation cannot run here, and whether that keeps the run from being green. */
  unavailable(implementation: Implementation): { reason: string; required: boolean } | undefined;
}

/** A way for a pair to talk, with the stream types that each side can use there. */
interface Channel {
  setting: ConfigSetting;
  at: ReturnType<typeof coordinatesOf>;
  streamTypes: Record<keyof Pair, Set<StreamType>>;
}

export function planRun(options: RunPlanOptions): CallPlan {
  const { filter, transports } = options;
  const plan: CallPlan = { cases: [], calls: new Map() };
  const channels = options.pairs.map((pair) => ({ pair, all: channelsOf(pair, options) }));
  for (const { suite, builtIn } of options.suites) {
    const relevant = channels
      .filter(({ pair }) => fitsMode(suite, pair, builtIn))
      .map(({ pair, all }) => ({ pair, open: all.filter(({ setting }) => isRelevant(suite.definition, setting)) }));
    for (const testCase of suite.definition.testCases) {
      const scripted = scriptedCase(suite, testCase);
      const calls = relevant.flatMap(({ pair, open }) =>
        channelsFor(testCase, open, pair, suite).map((channel) => callOn(channel, pair, scripted, testCase, options)),
      );
      const kept = calls.filter(
        ({ run }) => filter.keeps(scripted.record.name, run.name) && (transports?.includes(run.at.transport) ?? true),
      );
      addCase(plan, kept, calls.length);
    }
  }
  return plan;
}

/** A suite for one side is written against the reference on the other. */
function fitsMode({ definition: { mode } }: Suite, { client, server }: Pair, builtIn: boolean): boolean {
  if (mode === TestSuite_TestMode.UNSPECIFIED) return true;
  if (isReference(mode === TestSuite_TestMode.CLIENT ? server : client)) return true;
  return !builtIn && !isReference(client) && !isReference(server);
}

function channelsOf({ client, server }: Pair, { codecs, compressions }: RunPlanOptions): Channel[] {
  const byChannel = (implementation: Implementation): Map<string, [ConfigSetting, ...ConfigSetting[]]> =>
    Map.groupBy(implementation.settings(), (setting) => Object.values({ ...setting, streamType: 0 }).join());
  const typesOf = (settings: ConfigSetting[]): Set<StreamType> => new Set(settings.map(({ streamType }) => streamType));
  const served = byChannel(server);
  const order = ({ at }: Channel): number => (TRANSPORTS as readonly string[]).indexOf(at.transport);
  return [...byChannel(client)]
    .flatMap(([key, settings]) => {
      const theirs = served.get(key);
      const [setting] = settings;
      return theirs
        ? [
            {
              setting,
              at: coordinatesOf(setting, { client, server }),
              streamTypes: { client: typesOf(settings), server: typesOf(theirs) },
            },
          ]
        : [];
    })
    .filter(
      (channel) =>
        order(channel) >= 0 && codecs.includes(channel.at.codec) && compressions.includes(channel.at.compression),
    )
    .sort((a, b) => order(a) - order(b));
}

function channelsFor(testCase: TestCase, open: Channel[], pair: Pair, { definition }: Suite): Channel[] {
  const fitting = open.filter(({ setting }) => fitsCase(testCase, setting));
  const channels = alongAxes(testCase, fitting);
  const { protocols, httpVersions } = testCase;
  const named = [definition.relevantProtocols, definition.relevantHttpVersions, protocols, httpVersions];
  const aboutTheWire = named.some(({ length }) => length > 0);
  return aboutTheWire ? channels : withInProcess(channels, pair);
}

/** In-process borrows the axes of the pair's first HTTP/2 transport, which can carry every stream type. */
function withInProcess(channels: Channel[], { client, server }: Pair): Channel[] {
  if (client.name !== server.name || server.location || !client.extensions.has("in-process")) return channels;
  const plain = channels.filter(({ setting }) => !setting.tls && setting.version === HTTPVersion.HTTP_VERSION_2);
  const borrowed = plain.filter(({ at }) => at.transport === plain[0]?.at.transport);
  return [...borrowed.map((channel) => ({ ...channel, at: { ...channel.at, transport: IN_PROCESS } })), ...channels];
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

function runName(caseName: string, { client, server, transport, codec, compression, tls }: Coordinates): string {
  const secured = tls === "off" ? "" : `/TLS:${tls}`;
  return `${caseName}/Client:${client}/Server:${server}/${transport}/${codec}/${compression}${secured}`;
}
