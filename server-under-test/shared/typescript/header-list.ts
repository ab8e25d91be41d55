/** The fields of the `Header` message. */
export type HeaderList = { name: string; value: string[] }[];

/** Holds a google.rpc.Status, which is encoded just as the conformance `Error` message is. */
export const STATUS_DETAILS_KEY = "grpc-status-details-bin";

/** Collects the values of each name, in order. */
export function toHeaderList(pairs: Iterable<[string, string]>): HeaderList {
  const byName = Map.groupBy(pairs, ([name]) => name);
  return Array.from(byName, ([name, lines]) => ({ name, value: lines.map(([, value]) => value) }));
}

export function appendHeaderList(target: Headers, list: HeaderList): Headers {
  for (const { name, value } of list) {
    for (const one of value) target.append(name, one);
  }
  return target;
}

export function firstValue(list: HeaderList, lowerCaseName: string): string | undefined {
  return list.find(({ name }) => name.toLowerCase() === lowerCaseName)?.value[0];
}
