// The ways in which a client and a server can talk, and those that a case uses.
import { IN_PROCESS, TRANSPORTS } from "../../contract/transports.js";
import { HTTPVersion, type StreamType } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import type { TestCase } from "../../gen/connectrpc/conformance/v1/suite_pb.js";
import type { Implementation } from "../implementations/implementation.js";
import type { ConfigSetting } from "../implementations/settings.js";
import type { Suite } from "../suites/suite-file.js";
import { alongAxes } from "./axes.js";
import { coordinatesOf } from "./coordinates.js";
import type { Pair } from "./planned-call.js";
import { fitsCase } from "./relevance.js";

/** A way for a pair to talk, with the stream types that each side can use there. */
export interface Channel {
  setting: ConfigSetting;
  at: ReturnType<typeof coordinatesOf>;
  streamTypes: Record<keyof Pair, Set<StreamType>>;
}

export function channelsOf({ client, server }: Pair): Channel[] {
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
    .filter((channel) => order(channel) >= 0)
    .sort((a, b) => order(a) - order(b));
}

export function channelsFor(testCase: TestCase, open: Channel[], pair: Pair, { definition }: Suite): Channel[] {
  const fitting = open.filter(({ setting }) => fitsCase(testCase, setting));
  const channels = alongAxes(testCase, fitting);
  const { protocols, httpVersions } = testCase;
  const named = [definition.relevantProtocols, definition.relevantHttpVersions, protocols, httpVersions];
  const aboutTheWire = named.some(({ length }) => length > 0);
  return aboutTheWire ? channels : withInProcess(channels, pair);
}

/** In-process borrows the axes of the pair's first HTTP/2 transport, which can carry every stream type. */
export function withInProcess(channels: Channel[], { client, server }: Pair): Channel[] {
  if (client.name !== server.name || server.location || !client.extensions.has("in-process")) return channels;
  const plain = channels.filter(({ setting }) => !setting.tls && setting.version === HTTPVersion.HTTP_VERSION_2);
  const borrowed = plain.filter(({ at }) => at.transport === plain[0]?.at.transport);
  return [...borrowed.map((channel) => ({ ...channel, at: { ...channel.at, transport: IN_PROCESS } })), ...channels];
}
