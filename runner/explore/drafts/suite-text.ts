// Writes a suite as YAML that a person can read and edit.
import { isObject, type Json, type JsonObject } from "../../recording/json.js";
import { literal } from "../../report/common/text.js";
import { scalar } from "../../report/common/waiver-text.js";

const LONGEST_ON_ONE_LINE = 80;

export function suiteText(suite: JsonObject): string {
  return `${blockLines(suite).join("\n")}\n`;
}

function oneLine(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(oneLine).join(", ")}]`;
  if (!isObject(value)) return typeof value === "string" ? scalar(value) : literal(value);
  const entries = Object.entries(value).map(([key, item]) => `${scalar(key)}: ${oneLine(item)}`);
  return entries.length > 0 ? `{ ${entries.join(", ")} }` : "{}";
}

function blockLines(value: Json[] | JsonObject): string[] {
  const inList = Array.isArray(value);
  return Object.entries(value).flatMap(([key, item]) => {
    const [lead, text] = [inList ? "-" : `${scalar(key)}:`, oneLine(item)];
    const isCase = isObject(item) ? "name" in item && !("@type" in item) : key === "testCases" || key === "scenarios";
    const fits = text.length <= LONGEST_ON_ONE_LINE && !isCase;
    if (fits || typeof item !== "object" || item === null) return [`${lead} ${text}`];
    const lines = blockLines(item).map((line) => `  ${line}`);
    return inList ? lines.with(0, `-${lines[0]?.slice(1)}`) : [lead, ...lines];
  });
}
