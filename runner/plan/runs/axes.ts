import type { TestCase } from "../../gen/connectrpc/conformance/v1/suite_pb.js";
import { Axis } from "../../gen/rpcparity/v1/case_pb.js";
import type { ConfigSetting } from "../implementations/settings.js";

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
