// Putting text on a terminal, where some of it comes from programs and must stay text.
import { styleText } from "node:util";
import { printable } from "../../input/input-error.js";
import type { Json } from "../../recording/json.js";
import { COORDINATE_KEYS, type Where } from "../../recording/waiver.js";

export interface TextStyle {
  color: boolean;
  columns: number;
  /** Show the HTTP exchanges that the recording holds. */
  trace?: boolean;
}

export const PLAIN: TextStyle = { color: false, columns: 120 };

export function styleFor(stream: NodeJS.WriteStream, { trace }: Pick<TextStyle, "trace"> = {}): TextStyle {
  if (!stream.isTTY) return { ...PLAIN, trace };
  return { color: !process.env.NO_COLOR && stream.hasColors(), columns: Math.max(stream.columns || 0, 60), trace };
}

export function paint({ color }: TextStyle, format: Parameters<typeof styleText>[0], text: string): string {
  return color ? styleText(format, text, { validateStream: false }) : text;
}

/** One line that neither a terminal nor a CI system reading the log takes for a command. */
export function inert(text: string): string {
  return printable(text)
    .replace(/^(\s*):(?=:)/, "$1\\u{3a}")
    .replace(/##(?=\w*\[)/g, "#\\u{23}");
}

export function indented(text: string, indent: string): string[] {
  return text.split(/\r?\n/).map((line) => `${indent}${inert(line.replaceAll("\t", "  "))}`);
}

/** As `inert`, for text of several lines. */
export function inertLines(text: string): string {
  return indented(text, "").join("\n");
}

export function firstLine(text: string): string {
  return text.split("\n", 1).join("");
}

export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}...` : text;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** JSON that is also YAML, with every character that could hide or act spelled as an escape. */
export function literal(value: Json): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/(?! )[\p{Cc}\p{Cf}\p{Z}\p{Cn}]|#(?=#\w*\[)/gu, (hidden) =>
    hidden.split("").map(escaped).join(""),
  );
}

export function valueText(value: Json): string {
  return value === null ? "(absent)" : literal(value);
}

/** For example `server grpc-js, on grpc-h2 and grpc-web-h2, codec json`. */
export function whereText(selectors: Where[]): string {
  const list = (values: string[]): string =>
    values.length > 1 ? `${values.slice(0, -1).join(", ")} and ${values.at(-1)}` : values.join("");
  const selectorText = (selector: Where): string =>
    COORDINATE_KEYS.flatMap((key) => {
      const values = selector[key];
      return values ? [key === "transport" ? list(values) : `${key} ${list(values)}`] : [];
    }).join(", ") || "every run";
  return selectors.map(selectorText).join("; ");
}
