// Scalar and enum values of the protobuf YAML dialect.
import { type DescEnum, ScalarType } from "@bufbuild/protobuf";
import { didYouMean } from "../suggest.js";
import type { YamlFile } from "./yaml-file.js";
import { describeNode, type YamlNode, type YamlScalar } from "./yaml-node.js";

type Scalar = string | number | bigint | boolean | Uint8Array;
type Range = readonly [min: bigint, max: bigint];

const INT32: Range = [-(2n ** 31n), 2n ** 31n - 1n];
const UINT32: Range = [0n, 2n ** 32n - 1n];
const INT64: Range = [-(2n ** 63n), 2n ** 63n - 1n];
const UINT64: Range = [0n, 2n ** 64n - 1n];

const INTEGER_RANGES: Partial<Record<ScalarType, Range>> = {
  [ScalarType.INT32]: INT32,
  [ScalarType.SINT32]: INT32,
  [ScalarType.SFIXED32]: INT32,
  [ScalarType.UINT32]: UINT32,
  [ScalarType.FIXED32]: UINT32,
  [ScalarType.INT64]: INT64,
  [ScalarType.SINT64]: INT64,
  [ScalarType.SFIXED64]: INT64,
  [ScalarType.UINT64]: UINT64,
  [ScalarType.FIXED64]: UINT64,
};

const DECIMAL = /^(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const WHOLE = /^(?:\d+|0x[\da-f]+|0o[0-7]+|0b[01]+)$/i;
const SIZE_SUFFIX = /(?:([kMGTPE])|([KMGTPE])i)$/;
/** Longer than any spelling of a 64-bit number; converting digits takes more than linear time. */
const LONGEST_NUMBER = 400;

export function expected(file: YamlFile, node: YamlNode, what: string, hint = ""): Error {
  return file.errorOn(node, `expected ${what}, found ${describeNode(node)}.${hint}`);
}

export function readText(file: YamlFile, node: YamlNode): string {
  if (node.kind !== "scalar") throw expected(file, node, "text");
  return node.text;
}

export function readScalar(file: YamlFile, node: YamlNode, type: ScalarType, shorthand: boolean): Scalar {
  const range = INTEGER_RANGES[type];
  if (range) {
    const integer = readInteger(file, node, range);
    return range[1] > UINT32[1] ? integer : Number(integer);
  }
  if (type === ScalarType.STRING) return readText(file, node);
  if (type === ScalarType.BYTES) return readBytes(file, node, shorthand);
  if (type !== ScalarType.BOOL) return readFloat(file, node, type);
  if (node.kind === "scalar" && typeof node.value === "boolean") return node.value;
  throw expected(file, node, "true or false, without quotes");
}

/** Protobuf JSON puts every key in quotes, a boolean too. */
export function readMapKey(file: YamlFile, key: YamlScalar, type: ScalarType): Scalar {
  if (type === ScalarType.BOOL && (key.text === "true" || key.text === "false")) return key.text === "true";
  return readScalar(file, key, type, false);
}

export function readInteger(file: YamlFile, node: YamlNode, [min, max]: Range): bigint {
  const integer = node.kind === "scalar" ? parseInteger(node.text) : undefined;
  if (integer !== undefined && integer >= min && integer <= max) return integer;
  throw expected(file, node, `a whole number from ${min} to ${max}`);
}

function parseInteger(text: string): bigint | undefined {
  if (text.length > LONGEST_NUMBER) return undefined;
  const unsigned = text.replace(/^[+-]|(?<=\d)_(?=\d)/g, "");
  const size = parseMagnitude(unsigned, 1n) ?? parseSize(unsigned);
  return size !== undefined && text.startsWith("-") ? -size : size;
}

function parseSize(text: string): bigint | undefined {
  const [suffix, decimal, binary] = SIZE_SUFFIX.exec(text) ?? [];
  if (suffix === undefined) return undefined;
  const power = BigInt("KMGTPE".indexOf(binary ?? decimal?.toUpperCase() ?? "") + 1);
  return parseMagnitude(text.slice(0, -suffix.length), (binary ? 1024n : 1000n) ** power);
}

function parseMagnitude(text: string, unit: bigint): bigint | undefined {
  if (WHOLE.test(text)) return BigInt(text) * unit;
  const scaled = DECIMAL.test(text) ? Number(text) * Number(unit) : Number.NaN;
  return Number.isSafeInteger(scaled) ? BigInt(scaled) : undefined;
}

function readFloat(file: YamlFile, node: YamlNode, type: ScalarType): number {
  const [, sign, digits = ""] = /^([+-]?)(.*)$/.exec(node.kind === "scalar" ? node.text : "") ?? [];
  const direction = sign === "-" ? -1 : 1;
  if (/^\.?nan$/i.test(digits)) return Number.NaN;
  if (/^\.?inf(inity)?$/i.test(digits)) return direction * Number.POSITIVE_INFINITY;
  const size = DECIMAL.test(digits) ? Number(digits) : Number.NaN;
  const stored = type === ScalarType.FLOAT ? Math.fround(size) : size;
  if (Number.isFinite(stored)) return direction * stored;
  throw expected(file, node, `a number that fits a ${ScalarType[type].toLowerCase()}`);
}

function readBytes(file: YamlFile, node: YamlNode, shorthand: boolean): Uint8Array {
  if (node.kind === "scalar" && node.repeated) return new TextEncoder().encode(node.text);
  const [form, ...others] = shorthand && node.kind === "map" ? node.entries : [];
  if (form?.key.text === "text" && others.length === 0) return new TextEncoder().encode(readText(file, form.value));
  if (form?.key.text === "hex" && others.length === 0) return readHex(file, form.value);
  // Line breaks are skipped, so that long values can be wrapped.
  const padded = node.kind === "scalar" ? node.text.replaceAll("\n", "") : "?";
  const digits = padded.length % 4 === 0 ? padded.replace(/==?$/, "") : padded;
  // Node's decoder skips what it does not know, so the check comes first.
  if (!/[^\w+/-]/.test(digits) && digits.length % 4 !== 1) return new Uint8Array(Buffer.from(digits, "base64"));
  throw expected(file, node, shorthand ? "bytes as base64, {text: ...} or {hex: ...}" : "bytes as base64");
}

function readHex(file: YamlFile, node: YamlNode): Uint8Array {
  const digits = readText(file, node).replace(/\s/g, "");
  if (/[^\da-f]/i.test(digits) || digits.length % 2 !== 0) throw expected(file, node, "pairs of hexadecimal digits");
  return Uint8Array.fromHex(digits);
}

export function readEnum(file: YamlFile, node: YamlNode, schema: DescEnum, shorthand: boolean): number {
  const text = node.kind === "scalar" ? node.text : "";
  const exact = schema.values.find(({ name }) => name === text);
  if (exact) return exact.number;
  if (parseInteger(text) !== undefined) return Number(readInteger(file, node, INT32));
  const loose = looseSpelling(text);
  const short = schema.values.find((value) =>
    [value.name, shortName(value.name, schema)].map(looseSpelling).includes(loose),
  );
  if (short && shorthand) return short.number;
  const names = schema.values.map(({ name }) => name).filter((name) => !name.endsWith("_UNSPECIFIED"));
  const shortNames = shorthand ? names.map((name) => shortName(name, schema).toLowerCase()) : [];
  const hint = didYouMean(short?.name ?? text, [...shortNames, ...names]);
  throw expected(
    file,
    node,
    `a ${schema.name} value`,
    hint || ` The values are: ${(shorthand ? shortNames : names).join(", ")}.`,
  );
}

function looseSpelling(name: string): string {
  return name.toLowerCase().replaceAll("-", "_");
}

/** The name without the words that all values of the enum start with. */
export function shortName(name: string, { values }: DescEnum): string {
  let prefix = name.slice(0, name.lastIndexOf("_") + 1);
  while (!values.every((value) => value.name.startsWith(prefix))) prefix = prefix.replace(/[^_]*_$/, "");
  return name.slice(prefix.length);
}
