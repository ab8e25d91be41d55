import type { Json } from "../../recording/json.js";
import type { WaiverEntry, Where } from "../../recording/waiver.js";
import { literal } from "./text.js";

/** An entry to paste into a waiver file. It does not load until its reason is filled in. */
export function waiverText({ case: cases, where, accept, elsewhere, intermittent }: WaiverEntry): string {
  const selectors = where.filter((selector) => Object.keys(selector).length > 0).map(selectorText);
  return [
    '- reason: "" # say why this is acceptable',
    ...oneOrMany("case", cases.map(scalar)),
    ...oneOrMany("where", selectors),
    ...mapping("accept", accept),
    ...(elsewhere ? mapping("elsewhere", elsewhere) : []),
    ...(intermittent ? ["  intermittent: true"] : []),
  ].join("\n");
}

function oneOrMany(key: string, items: string[]): string[] {
  return items.length > 1
    ? [`  ${key}:`, ...items.map((item) => `    - ${item}`)]
    : items.map((item) => `  ${key}: ${item}`);
}

function mapping(key: string, values: Record<string, Json>): string[] {
  return [`  ${key}:`, ...Object.entries(values).map(([path, value]) => `    ${scalar(path)}: ${scalar(value)}`)];
}

function selectorText(selector: Where): string {
  const entries = Object.entries(selector).map(([key, values]) => {
    const items = values.map(scalar).join(", ");
    return `${key}: ${values.length === 1 ? items : `[${items}]`}`;
  });
  return `{ ${entries.join(", ")} }`;
}

/** Unquoted only where YAML cannot read it as anything but the same text. */
export function scalar(value: Json): string {
  const plain = typeof value === "string" && /^[a-z][\w./-]*(?: [\w./-]+)*$/i.test(value);
  return plain && !/^(?:true|false|null|on|off|yes|no)$/i.test(value) ? value : literal(value);
}
