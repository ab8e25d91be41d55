// Why `run` has no run of a case for a pair.
import { HTTPVersion } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import type { TestCase } from "../../gen/connectrpc/conformance/v1/suite_pb.js";
import type { Suite } from "../suites/suite-file.js";
import { leftOutText, type Skip, type TransportChoice } from "./accounting.js";
import { unmetNeedText } from "./needs.js";
import type { Pair, PlannedCall } from "./planned-call.js";
import { fitsCase, isRelevant } from "./relevance.js";
import { type SharedSetting, withInProcess } from "./shared-settings.js";

/** `calls` are those that the pair would make on any transport. */
export function whyUnplayed(
  { definition }: Suite,
  testCase: TestCase,
  { pair, shared }: { pair: Pair; shared: SharedSetting[] },
  calls: PlannedCall[],
  { codecs, transports }: { codecs: string[]; transports?: TransportChoice },
): Skip {
  const [client, server] = [`client ${pair.client.name}`, `server ${pair.server.name}`];
  if (transports && calls.length > 0) {
    const spoken = [...new Set(withInProcess(shared, pair).map(({ at }) => at.transport))];
    const needed = [...new Set(calls.map(({ run }) => run.at.transport))];
    const cause = spoken.some((name) => transports.names.includes(name))
      ? `it needs ${needed.join(" or ")}`
      : `${client} and ${server} meet on ${spoken.join(", ")}`;
    return { skipped: `${cause}, ${leftOutText(transports)}` };
  }
  if (shared.length === 0) return { skipped: `${client} and ${server} have no setting in common`, unsupported: true };
  const fitting = shared.filter(({ setting }) => isRelevant(definition, setting) && fitsCase(testCase, setting));
  if (fitting.length === 0) {
    const providers = [
      { name: client, settings: pair.client.settings() },
      { name: server, settings: pair.server.settings() },
    ];
    const onlyHttp3 = [definition.relevantHttpVersions, testCase.httpVersions].some(
      (versions) => versions.length > 0 && versions.every((version) => version === HTTPVersion.HTTP_VERSION_3),
    );
    const skipped = onlyHttp3 ? "HTTP/3 is not supported yet" : unmetNeedText(definition, testCase, providers);
    return { skipped, unsupported: true };
  }
  const withCodec = fitting.filter(({ at }) => codecs.includes(at.codec));
  const [axis, left] = withCodec.length > 0 ? (["compression", withCodec] as const) : (["codec", fitting] as const);
  const needed = [...new Set(left.map(({ at }) => at[axis]))].join(" or ");
  return { skipped: `it needs ${needed}, which the config's \`${axis}s\` leaves out` };
}
