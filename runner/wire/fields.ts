import { type Complain, quote } from "./checks.js";

/** Headers or trailers: lower-case names, each with its values in wire order. A character stands for one byte. */
export type Fields = Map<string, string[]>;

interface NamedValues {
  name: string;
  value: string[];
}

export function addField(fields: Fields, name: string, value: string): void {
  fields.getOrInsert(name.toLowerCase(), []).push(value);
}

export function firstValue(fields: Fields, name: string): string | undefined {
  return fields.get(name)?.[0];
}

/** Reads Node's raw list of alternating names and values, leaving out HTTP/2 pseudo-headers. */
export function fieldsOfRaw(raw: readonly string[]): Fields {
  const fields: Fields = new Map();
  for (let at = 0; at < raw.length; at += 2) {
    const name = raw[at] as string;
    if (!name.startsWith(":")) addField(fields, name, raw[at + 1] as string);
  }
  return fields;
}

const NOT_ASCII = /[\x80-\uffff]/;

function asUtf8Bytes(text: string): string {
  return NOT_ASCII.test(text) ? Buffer.from(text).toString("latin1") : text;
}

export function asText(utf8Bytes: string): string {
  return NOT_ASCII.test(utf8Bytes) ? Buffer.from(utf8Bytes, "latin1").toString() : utf8Bytes;
}

/** Turns each escape into the character for its byte, and leaves a broken one as it is. */
export function decodePercent(text: string): string {
  return text.replace(/%([0-9a-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

export function fieldsOfList(list: readonly NamedValues[], fields: Fields = new Map()): Fields {
  for (const { name, value } of list) for (const one of value) addField(fields, name, asUtf8Bytes(one));
  return fields;
}

export function listOfFields(fields: Fields): NamedValues[] {
  const list: NamedValues[] = [];
  for (const [name, value] of fields) list.push({ name, value: value.map(asText) });
  return list;
}

/** The elements of a comma-separated field, over all its lines. */
export function listElements(values: readonly string[]): string[] {
  return values.flatMap((line) => line.split(",")).map((element) => element.trim());
}

export function isToken(name: string): boolean {
  return /^[!#$%&'*+.^_`|~\w-]+$/.test(name);
}

export function isFieldValue(value: string): boolean {
  return !/[^\t -~\x80-\uffff]/.test(value);
}

export function encodeBase64(bytes: Uint8Array): string {
  return bytes.toBase64({ omitPadding: true });
}

/** Tells the two accepted forms of standard base64 from each other and from anything else. */
export function base64Form(text: string): "unpadded" | "padded" | "invalid" {
  const padding = /^[A-Za-z0-9+/]*(={0,2})$/.exec(text)?.[1];
  if (padding === "") return text.length % 4 === 1 ? "invalid" : "unpadded";
  return padding !== undefined && text.length % 4 === 0 ? "padded" : "invalid";
}

export function checkBinaryFields(fields: Fields, complain: Complain): void {
  for (const [name, values] of fields) {
    if (!name.endsWith("-bin")) continue;
    if (values.some((value) => value.includes(","))) complain("binary-joined", `${name} has values joined by a comma`);
    for (const value of listElements(values)) {
      const form = base64Form(value);
      if (form === "invalid") complain("binary-base64", `${name} is not standard base64: ${quote(value)}`);
      if (form === "padded") complain("binary-padding", `${name} is padded`);
    }
  }
}
