// Which settings a suite or a case runs under.
import type { TestCase, TestSuite } from "../../gen/connectrpc/conformance/v1/suite_pb.js";
import { Axis } from "../../gen/rpcparity/v1/case_pb.js";
import type { ConfigSetting } from "../implementations/settings.js";

/** Whether a suite runs under a setting. Its mode and the stream type are not looked at. */
export function isRelevant(suite: TestSuite, setting: ConfigSetting): boolean {
  return (
    setting.clientCerts === suite.reliesOnTlsClientCerts &&
    setting.get === suite.reliesOnConnectGet &&
    setting.limit === suite.reliesOnMessageReceiveLimit &&
    (setting.tls || !suite.reliesOnTls) &&
    among(suite.relevantHttpVersions, setting.version) &&
    among(suite.relevantProtocols, setting.protocol) &&
    among(suite.relevantCodecs, setting.codec) &&
    among(suite.relevantCompressions, setting.compression) &&
    !suite.connectVersionMode
  );
}

/** Whether a case runs under a setting that its suite runs under. */
export function fitsCase({ protocols, httpVersions, codecs, compressions }: TestCase, setting: ConfigSetting): boolean {
  return (
    among(protocols, setting.protocol) &&
    among(httpVersions, setting.version) &&
    among(codecs, setting.codec) &&
    among(compressions, setting.compression)
  );
}

function among<Value>(list: readonly Value[], value: Value): boolean {
  return list.length === 0 || list.includes(value);
}

const FIELDS = [
  [Axis.CODEC, "codec"],
  [Axis.COMPRESSION, "compression"],
  [Axis.TLS, "tls"],
] as const;

/** On each transport, holds every axis that cannot affect the case at the plainest value that it has there. */
export function alongAxes<Item extends { setting: ConfigSetting }>({ axes }: TestCase, items: Item[]): Item[] {
  const varied: Axis[] = axes.length > 0 ? axes : [Axis.CODEC, Axis.COMPRESSION];
  const held = FIELDS.filter(([axis]) => !varied.includes(axis)).map(([, field]) => field);
  const transports = Map.groupBy(items, ({ setting }) => `${setting.protocol} ${setting.version}`);
  return [...transports.values()].flatMap((all: Item[]) =>
    held.reduce((left, field) => {
      const plainest = Math.min(...left.map(({ setting }) => Number(setting[field])));
      return left.filter(({ setting }) => Number(setting[field]) === plainest);
    }, all),
  );
}
