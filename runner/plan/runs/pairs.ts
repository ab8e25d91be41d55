// Which clients run against which servers.
import type { Implementation } from "../implementations/implementation.js";
import type { Pair } from "./planned-call.js";

interface PairSelection {
  clients: Implementation[];
  servers: Implementation[];
  reference: Pair;
  /** Every client against every server, in place of each against the reference. */
  crossed: boolean;
  /** Also run the reference sides together, to break ties where implementations disagree. */
  baseline: boolean;
  /** The server that belongs with a client, whether or not it was selected. */
  ownServer(client: Implementation): Implementation | undefined;
}

export function pairsOf({ clients, servers, reference, crossed, baseline, ownServer }: PairSelection): Pair[] {
  // An in-process call needs the same client and server over the network to be compared with.
  const withOwnServer = (client: Implementation): Pair[] => {
    const server = client.extensions.has("in-process") ? ownServer(client) : undefined;
    return server ? [{ client, server }] : [];
  };
  const direct = crossed
    ? clients.flatMap((client) => servers.map((server) => ({ client, server })))
    : clients.flatMap(withOwnServer);
  const withReference = [
    ...clients.map((client) => ({ ...reference, client })),
    ...servers.map((server) => ({ ...reference, server })),
  ];
  const pairs = [...direct, ...(crossed && !baseline ? [] : withReference), ...(baseline ? [reference] : [])];
  return [...new Map(pairs.map((pair) => [`${pair.client.name}\n${pair.server.name}`, pair])).values()];
}
