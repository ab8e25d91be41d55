// The settings that a client and a server both support, and those that a case uses.
import { IN_PROCESS, TRANSPORTS } from "../../contract/transports.js";
import { HTTPVersion, type StreamType } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import type { TestCase } from "../../gen/connectrpc/conformance/v1/suite_pb.js";
import type { Implementation } from "../implementations/implementation.js";
import type { ConfigSetting } from "../implementations/settings.js";
import type { Suite } from "../suites/suite-file.js";
import { coordinatesOf } from "./coordinates.js";
import type { Pair } from "./planned-call.js";
import { alongAxes, fitsCase } from "./relevance.js";

/** A setting that both programs of a pair support, with the stream types that each can use there. */
export interface SharedSetting {
  setting: ConfigSetting;
  at: ReturnType<typeof coordinatesOf>;
  streamTypes: Record<keyof Pair, Set<StreamType>>;
}

export function sharedSettingsOf({ client, server }: Pair): SharedSetting[] {
  const bySetting = (implementation: Implementation): Map<string, [ConfigSetting, ...ConfigSetting[]]> =>
    Map.groupBy(implementation.settings(), (setting) => Object.values({ ...setting, streamType: 0 }).join());
  const typesOf = (settings: ConfigSetting[]): Set<StreamType> => new Set(settings.map(({ streamType }) => streamType));
  const served = bySetting(server);
  const order = ({ at }: SharedSetting): number => (TRANSPORTS as readonly string[]).indexOf(at.transport);
  const shared: SharedSetting[] = [];
  for (const [key, settings] of bySetting(client)) {
    const theirs = served.get(key);
    if (!theirs) continue;
    const [setting] = settings;
    const streamTypes = { client: typesOf(settings), server: typesOf(theirs) };
    shared.push({ setting, at: coordinatesOf(setting, { client, server }), streamTypes });
  }
  return shared.filter((each) => order(each) >= 0).sort((a, b) => order(a) - order(b));
}

export function settingsForCase(
  testCase: TestCase,
  relevant: SharedSetting[],
  pair: Pair,
  { definition }: Suite,
): SharedSetting[] {
  const fitting = relevant.filter(({ setting }) => fitsCase(testCase, setting));
  const settings = alongAxes(testCase, fitting);
  const { protocols, httpVersions } = testCase;
  const named = [definition.relevantProtocols, definition.relevantHttpVersions, protocols, httpVersions];
  const aboutTheWire = named.some(({ length }) => length > 0);
  return aboutTheWire ? settings : withInProcess(settings, pair);
}

/** In-process borrows the axes of the pair's first HTTP/2 transport, which can carry every stream type. */
export function withInProcess(settings: SharedSetting[], { client, server }: Pair): SharedSetting[] {
  if (client.name !== server.name || server.location || !client.extensions.has("in-process")) return settings;
  const plain = settings.filter(({ setting }) => !setting.tls && setting.version === HTTPVersion.HTTP_VERSION_2);
  const borrowed = plain.filter(({ at }) => at.transport === plain[0]?.at.transport);
  return [...borrowed.map((each) => ({ ...each, at: { ...each.at, transport: IN_PROCESS } })), ...settings];
}
