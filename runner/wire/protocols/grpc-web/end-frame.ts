// The last envelope of a gRPC-Web response: trailers as a block of HTTP/1 header lines.
import { type Complain, quote } from "../../checks.js";
import { addField, type Fields, isFieldValue, isToken } from "../../fields.js";
import type { Ending } from "../../status.js";
import { encodeStatus, parseStatus } from "../grpc/status.js";

/** The content of the envelope that has FLAG_TRAILERS. */
export function encodeTrailerBlock(trailers: Fields): Buffer {
  let block = "";
  for (const [name, values] of trailers) for (const value of values) block += `${name}: ${value}\r\n`;
  return Buffer.from(block, "latin1");
}

export function encodeEndFrame(ending: Ending): Buffer {
  return encodeTrailerBlock(encodeStatus(ending));
}

export function parseEndFrame(data: Buffer, complain: Complain): Ending {
  const trailers: Fields = new Map();
  for (const line of data.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? []) {
    if (!line.endsWith("\r\n")) complain("grpc-web-trailer-syntax", `the line ${quote(line)} does not end in CRLF`);
    parseLine(line.replace(/\r?\n$/, ""), trailers, complain);
  }
  return { status: parseStatus(trailers, complain), trailers };
}

function parseLine(line: string, trailers: Fields, complain: Complain): void {
  const colon = line.indexOf(":");
  const name = line.slice(0, Math.max(colon, 0));
  if (!isToken(name)) {
    complain("grpc-web-trailer-syntax", describeBadLine(line, colon));
    return;
  }
  const value = /[^ \t](?:.*[^ \t])?/s.exec(line.slice(colon + 1))?.[0] ?? "";
  if (name !== name.toLowerCase()) complain("grpc-web-trailer-case", `the name ${quote(name)} has upper-case letters`);
  if (!isFieldValue(value)) complain("grpc-web-trailer-syntax", `the value of ${name} has a control character`);
  addField(trailers, name, value);
}

function describeBadLine(line: string, colon: number): string {
  if (line === "") return "the trailers have a blank line";
  if (/^[ \t]/.test(line)) return `the line ${quote(line)} is folded`;
  return `the line ${quote(line)} ${colon < 0 ? "has no colon" : "does not start with a valid name"}`;
}
