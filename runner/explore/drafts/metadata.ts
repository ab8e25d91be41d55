// Generated headers and trailers: whether they are valid, and how a suite file has them.
import { PROTOCOL_HEADERS } from "../../judge/normalisers/transport-owned.js";
import type { JsonObject } from "../../recording/json.js";
import { type Field, type Text, trimmedList, wholeText, writtenText } from "./values.js";

export interface Line {
  name: string;
  value: Text;
}

/** What HTTP/2 adds to each field when it counts the size of a block. */
const FIELD_OVERHEAD = 32;

export function linesOf(fields: Field[] = []): Line[] {
  return fields.flatMap(({ name = "x-a", values = [{}], binary }): Line[] =>
    binary
      ? binary.map(({ bytes = [0] }) => ({
          name: `${name}-bin`,
          value: { text: Uint8Array.from(bytes).toBase64({ omitPadding: true }) },
        }))
      : values.map((value) => ({ name, value })),
  );
}

export function isValid(fields: Field[] = []): boolean {
  const isOwnName = (name: string): boolean =>
    /^[\da-z_.-]+$/.test(name) && !/^(?:grpc|connect|trailer)-|-bin$/.test(name) && !PROTOCOL_HEADERS.has(name);
  return fields.every(
    ({ name = "x-a", values = [] }) => isOwnName(name) && values.every(({ text = "a" }) => trimmedList(text) === text),
  );
}

export function blockSize(lines: Line[]): number {
  return lines.reduce((sum, { name, value }) => sum + name.length + wholeText(value).length + FIELD_OVERHEAD, 0);
}

export function writtenMetadata(fields: Field[] | undefined): JsonObject | undefined {
  const entries = [...Map.groupBy(linesOf(fields), ({ name }) => name)].map(([name, [first, ...rest]]) => [
    name,
    rest.length > 0 ? [first, ...rest].map(({ value }) => writtenText(value)) : writtenText(first.value),
  ]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
