// Reading headers and trailers in the way that HTTP lets every hop rewrite them.
import type { Json } from "../../recording/json.js";
import type { Metadata } from "../../recording/observation.js";
import type { CaseRecord } from "../../recording/records.js";
import { PROTOCOL_HEADERS, TRACE_CONTEXT_HEADERS } from "./transport-owned.js";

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

/** protocol-headers, trace-context, field-joining and binary-padding, and the headers that the user leaves out. */
export function metadataViewer({ normalisers = [], comparedHeaders = [] }: CaseRecord): (metadata: Metadata) => Json {
  const dropped = normalisers.flatMap((normaliser) => ("header" in normaliser ? normaliser.header.toLowerCase() : []));
  const isCompared = (name: string): boolean =>
    !dropped.includes(name) && (!PROTOCOL_HEADERS.has(name) || comparedHeaders.includes(name));
  return (metadata) =>
    Object.fromEntries(
      [...readMetadata(metadata.filter(([name]) => isCompared(name.toLowerCase())))]
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([name, values]) => [name, valueView(name, values)]),
    );
}

function valueView(name: string, values: string[]): Json {
  if (TRACE_CONTEXT_HEADERS.has(name)) return "set";
  // Each run has a server of its own, on whatever port was free.
  return joinValues(name === "host" ? values.map((host) => host.replace(/^127\.0\.0\.1:\d+$/, "127.0.0.1")) : values);
}

export function joinValues(values: string[] | undefined): string | null {
  return values?.join(", ") ?? null;
}
