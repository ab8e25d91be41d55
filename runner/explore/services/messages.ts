// Generates messages of any schema, and writes them as a scenario has them.
import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { isWrapperDesc } from "@bufbuild/protobuf/wkt";
import * as fc from "fast-check";
import type { Json, JsonObject } from "../../recording/json.js";
import {
  type Bytes,
  between,
  bytes,
  few,
  magnitude,
  sometimes,
  type Text,
  unicodeText,
  weighted,
  wholeText,
  writtenBytes,
  writtenText,
} from "../drafts/values.js";

/** How to make up one type of value, and how to write what was made up or has shrunk from it. */
export interface ValueGenerator<Draft = unknown> {
  drafts: fc.Arbitrary<Draft>;
  write(draft: Draft): Json;
}

/** One of the type's extremes, or else an amount. */
interface NumberDraft {
  extreme?: number;
  amount?: number;
  negative?: boolean;
}

const MAX_DEPTH = 4;
const MAX_LENGTH = 65_537;
const MAX_INT32 = 2 ** 31 - 1;
const { BOOL, BYTES, DOUBLE, FIXED32, FIXED64, FLOAT, INT64, SFIXED64, SINT64, STRING, UINT32, UINT64 } = ScalarType;

const NOT_FINITE = ["NaN", "Infinity", "-Infinity", "-0", "0.1"];
const INT32_EXTREMES = ["2147483647", "-2147483648"];
const INT64_EXTREMES = ["9007199254740993", "9223372036854775807", "-9223372036854775808"];
const UINT64_EXTREMES = ["9007199254740993", "18446744073709551615"];
const EXTREMES: Partial<Record<ScalarType, string[]>> = {
  [FLOAT]: [...NOT_FINITE, "3.4028234e38", "1e-45"],
  [DOUBLE]: [...NOT_FINITE, "1.7976931348623157e308", "5e-324"],
  ...Object.fromEntries([UINT32, FIXED32].map((type) => [type, ["4294967295"]])),
  ...Object.fromEntries([INT64, SINT64, SFIXED64].map((type) => [type, INT64_EXTREMES])),
  ...Object.fromEntries([UINT64, FIXED64].map((type) => [type, UINT64_EXTREMES])),
};

function oneOf(values: Json[]): ValueGenerator<number> {
  return { drafts: between(0, values.length - 1), write: (index) => values[index] ?? null };
}

const TEXT: ValueGenerator<Text> = {
  // In a scenario `${` would begin a variable.
  drafts: unicodeText(MAX_LENGTH).filter(({ text = "" }) => !(text.includes("$") && text.includes("{"))),
  write: writtenText,
};

/** The well-known types whose JSON does not follow their fields. Those not listed here are left unset. */
const WELL_KNOWN: Record<string, ValueGenerator> = {
  Timestamp: oneOf([
    "1970-01-01T00:00:00Z",
    "2024-02-29T23:59:59.000000001Z",
    "1969-12-31T23:59:59.999Z",
    "0001-01-01T00:00:00Z",
    "9999-12-31T23:59:59.999999999Z",
  ]),
  Duration: oneOf(["0s", "1s", "0.000000001s", "-1.5s", "315576000000s"]),
  Empty: oneOf([{}]),
};

function scalarGenerator(type: ScalarType): ValueGenerator {
  if (type === STRING) return TEXT;
  if (type === BYTES) return { drafts: bytes(MAX_LENGTH), write: writtenBytes } satisfies ValueGenerator<Bytes>;
  if (type === BOOL) return oneOf([false, true]);
  const extremes = EXTREMES[type] ?? INT32_EXTREMES;
  const signed = extremes.some((text) => text.startsWith("-"));
  const amount = fc.oneof(between(0, 10), magnitude(0, MAX_INT32));
  return {
    drafts: weighted<NumberDraft>(
      [3, fc.record({ amount, negative: sometimes(signed ? 25 : 0, fc.constant(true)) })],
      [1, fc.record({ extreme: between(0, extremes.length - 1) })],
    ),
    write: ({ extreme = -1, amount = 0, negative }) => extremes[extreme] ?? (negative ? -amount : amount),
  } satisfies ValueGenerator<NumberDraft>;
}

function valueGenerator(field: DescField, depth: number): ValueGenerator | undefined {
  if (field.enum) return oneOf(field.enum.values.map(({ name }) => name));
  if (!field.message) return scalarGenerator(field.scalar);
  const { message } = field;
  if (isWrapperDesc(message)) return scalarGenerator(message.fields[0].scalar);
  if (message.typeName.startsWith("google.protobuf.")) return WELL_KNOWN[message.name];
  return depth < MAX_DEPTH ? messageGenerator(message, depth + 1) : undefined;
}

function fieldGenerator(field: DescField, depth: number): ValueGenerator | undefined {
  const value = valueGenerator(field, depth);
  const most = depth === 0 ? 33 : 3;
  if (!value || (field.fieldKind !== "list" && field.fieldKind !== "map")) return value;
  if (field.fieldKind === "list") {
    return { drafts: few(value.drafts, most), write: (items: unknown[]) => items.map(value.write) };
  }
  const key = scalarGenerator(field.mapKey);
  const keyText = (draft: unknown): string =>
    field.mapKey === STRING ? wholeText({ text: (draft as Text).text }) : String(key.write(draft));
  return {
    drafts: few(fc.record({ key: key.drafts, value: value.drafts }), most),
    write: (entries) =>
      Object.fromEntries(
        entries.flatMap((entry) =>
          entry.key === undefined || entry.value === undefined ? [] : [[keyText(entry.key), value.write(entry.value)]],
        ),
      ),
  } satisfies ValueGenerator<{ key?: unknown; value?: unknown }[]>;
}

export function messageGenerator(message: DescMessage, depth = 0): ValueGenerator<Record<string, unknown>> {
  // Built on first use, as a large schema has far more paths than are ever taken.
  let known: Map<string, ValueGenerator> | undefined;
  const generators = (): Map<string, ValueGenerator> => {
    known ??= new Map(
      message.fields.flatMap((field) => {
        const generator = fieldGenerator(field, depth);
        return generator ? [[field.jsonName, generator]] : [];
      }),
    );
    return known;
  };
  const members = message.members.map((member) => {
    const fields = member.kind === "oneof" ? member.fields : [member];
    const entry = fc.constantFrom(...fields).chain(({ jsonName }) => {
      const drafts = generators().get(jsonName)?.drafts ?? fc.constant(undefined);
      return drafts.map((draft) => ({ [jsonName]: draft }));
    });
    return sometimes(70 - 15 * depth, entry);
  });
  return {
    drafts: fc.tuple(...members).map((entries) => Object.assign({}, ...entries)),
    write: (draft): JsonObject =>
      Object.fromEntries(
        [...generators()].flatMap(([name, generator]) =>
          Object.hasOwn(draft, name) && draft[name] !== undefined ? [[name, generator.write(draft[name])]] : [],
        ),
      ),
  };
}
