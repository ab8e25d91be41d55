/** The fields of the `Header` message. */
export type HeaderList = { name: string; value: string[] }[];

/** Holds a google.rpc.Status, which is encoded just as the conformance `Error` message is. */
export const STATUS_DETAILS_KEY = "grpc-status-details-bin";

/** Collects the values of each name, in order. */
export function toHeaderList(pairs: Iterable<[string, string]>): HeaderList {
  const byName = new Map<string, string[]>();
  for (const [name, value] of pairs) {
    const values = byName.get(name) ?? [];
    values.push(value);
    byName.set(name, values);
  }
  return Array.from(byName, ([name, value]) => ({ name, value }));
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
