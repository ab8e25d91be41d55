// Reading headers and trailers in the way that HTTP lets every hop rewrite them.
import type { Metadata } from "../recording/observation.js";

export type MetadataMap = Map<string, string[]>;

/**
 * Lower-case names, with values split at commas: HTTP allows repeated fields to be joined into one.
 * A `-bin` value loses its padding, which gRPC makes optional.
 */
export function readMetadata(metadata: Metadata): MetadataMap {
  const map: MetadataMap = new Map();
  for (const [written, values] of metadata) {
    const name = written.toLowerCase();
    const parts = splitValues(values);
    const unpadded = name.endsWith("-bin") ? parts.map((part) => part.replace(/={1,2}$/, "")) : parts;
    map.set(name, map.get(name)?.concat(unpadded) ?? unpadded);
  }
  return map;
}

/** As connectconformance reads it: of a repeated name only the last entry counts, and `-bin` values are text. */
export function readMetadataCompat(metadata: Metadata): MetadataMap {
  return new Map(metadata.map(([name, values]) => [name.toLowerCase(), splitValues(values)]));
}

function splitValues(values: string[]): string[] {
  return values.some((value) => value.includes(",")) ? values.flatMap((value) => value.split(/ ?, ?/)) : values;
}

export function joinValues(values: string[] | undefined): string | null {
  return values?.join(", ") ?? null;
}
