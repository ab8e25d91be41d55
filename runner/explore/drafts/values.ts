// Generators of sizes, text, bytes and metadata. They lean to the values at which code tends to change its behaviour.
import * as fc from "fast-check";
import type { Json } from "../../recording/json.js";

/** `text`, repeated until there are `length` characters. */
export interface Text {
  text?: string;
  length?: number;
}

/** `bytes`, repeated until there are `length` of them. */
export interface Bytes {
  bytes?: number[];
  length?: number;
}

/** A header or trailer. With `binary`, its name gets `-bin`. */
export interface Field {
  name?: string;
  values?: Text[];
  binary?: Bytes[];
}

export function weighted<Value>(...choices: [weight: number, arbitrary: fc.Arbitrary<Value>][]): fc.Arbitrary<Value> {
  return fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));
}

/** Present in about `percent` of the draws. Few things are in one case, so that one fault seldom hides another. */
export function sometimes<Value>(percent: number, arbitrary: fc.Arbitrary<Value>): fc.Arbitrary<Value | undefined> {
  return weighted<Value | undefined>([100 - percent, fc.constant(undefined)], [percent, arbitrary]);
}

export function between(min: number, max: number): fc.Arbitrary<number> {
  return fc.integer({ min, max });
}

/** The powers of two and ten from `min` to `max`. */
export function roundNumbers(min: number, max: number): number[] {
  const powers = (base: number): number[] => Array.from({ length: 54 }, (_, exponent) => base ** exponent);
  return [...new Set([...powers(2), ...powers(10)])].filter((each) => each >= min && each <= max);
}

/** Every order of magnitude is about as likely, and most values are on or next to a round number. */
export function magnitude(min: number, max: number): fc.Arbitrary<number> {
  return fc
    .constantFrom(min, ...roundNumbers(min, max), max)
    .chain((round) => weighted([3, between(round - 1, round + 1)], [1, between(round, 2 * round)]))
    .map((value) => Math.min(max, Math.max(min, value)));
}

/** Mostly one to three, and now and then up to `max`. */
export function few<Value>(item: fc.Arbitrary<Value>, max: number): fc.Arbitrary<Value[]> {
  return weighted([5, between(1, Math.min(3, max))], [1, magnitude(1, max)]).chain((length) =>
    fc.array(item, { minLength: length, maxLength: length }),
  );
}

const character = (min: number, max: number): fc.Arbitrary<string> =>
  between(min, max).map((point) => String.fromCodePoint(point));
const joined = (piece: fc.Arbitrary<string>): fc.Arbitrary<string> => fc.string({ unit: piece, minLength: 1 });

const letter = character(0x61, 0x7a);
const ascii = weighted(
  [4, letter],
  [6, character(0x20, 0x7e)],
  [2, fc.constantFrom(...' ,:;="\\+%')],
  [1, fc.constantFrom("%41", "%25", "%2", "%zz", "%C3", "\\n", "\\u0041", "  ", "null", "0")],
);
const control = weighted([2, character(0, 0x1f)], [1, fc.constantFrom("\0", "\t", "\n", "\r\n", "\x7f")]);
/** The ends of each UTF-8 length, the neighbours of the surrogates, and characters that decoders treat apart. */
const EDGES = [
  0x80, 0xa0, 0xff, 0x100, 0x7ff, 0x800, 0x2028, 0xd7ff, 0xe000, 0xfeff, 0xfffd, 0xffff, 0x10000, 0x10ffff,
];
const beyondAscii = fc.oneof(
  fc.constantFrom(...EDGES.map((point) => String.fromCodePoint(point))),
  character(0x80, 0x7ff),
  character(0x800, 0xd7ff),
  character(0x10000, 0x1ffff),
);

export function unicodeText(maxLength: number): fc.Arbitrary<Text> {
  const mixed = (other: fc.Arbitrary<string>): fc.Arbitrary<string> => joined(fc.oneof(letter, other));
  const text = weighted([1, fc.constant("")], [7, joined(ascii)], [4, mixed(control)], [6, mixed(beyondAscii)]);
  return fc.record({ text, length: sometimes(25, magnitude(16, maxLength)) });
}

export function bytes(maxLength?: number): fc.Arbitrary<Bytes> {
  const byte = fc.oneof(between(0, 255), fc.constantFrom(0, 1, 0x0a, 0x7f, 0x80, 0xfb, 0xff));
  const short = fc.record({ bytes: fc.array(byte) });
  if (maxLength === undefined) return short;
  return weighted<Bytes>([3, short], [2, fc.record({ bytes: few(byte, 8), length: magnitude(16, maxLength) })]);
}

const MAX_VALUE_LENGTH = 20_000;
/** Valid names that code may trip over. A few common ones let two blocks share a name. */
const NAMES = ["constructor", "__proto__", "tostring", "0", "a", "bin", "x-bin-x", "grpc", "x-trailer-x", "x.y_z"];

export function metadata(): fc.Arbitrary<Field[]> {
  const name = weighted(
    [3, fc.constantFrom("x-a", "x-b")],
    [1, fc.constantFrom(...NAMES)],
    [4, joined(fc.oneof(letter, fc.constantFrom(..."0123456789_.-"))).map((rest) => `x-${rest}`)],
  );
  const text = weighted([1, fc.constant("")], [19, joined(ascii).map(trimmedList)]);
  const value = fc.record({ text, length: sometimes(7, magnitude(64, MAX_VALUE_LENGTH)) });
  const field = weighted<Field>(
    [3, fc.record({ name, values: few(value, 12) })],
    [1, fc.record({ name, binary: few(bytes(), 12) })],
  );
  return few(field, 24);
}

/** HTTP lets any hop drop the spaces at the ends of a value and around its commas, and empty list entries. */
export function trimmedList(value: string): string {
  const entries = value.split(",").map((entry) => entry.trim());
  return entries.filter(Boolean).join(",");
}

function timesFor(unitLength: number, length = 0): number {
  return unitLength === 0 ? 1 : Math.max(1, Math.ceil(length / unitLength));
}

export function wholeText({ text = "a", length }: Text): string {
  return text.repeat(timesFor([...text].length, length));
}

export function writtenText({ text = "a", length }: Text): Json {
  const times = timesFor([...text].length, length);
  return times > 1 ? { repeat: text, times } : text;
}

export function byteCount({ bytes = [0], length }: Bytes): number {
  return bytes.length * timesFor(bytes.length, length);
}

export function writtenBytes({ bytes = [0], length }: Bytes): Json {
  const [unit, times] = [{ hex: Uint8Array.from(bytes).toHex() }, timesFor(bytes.length, length)];
  return times > 1 ? { repeat: unit, times } : unit;
}
