// GitHub-flavoured Markdown that shows any text as it is.
import { inert, inertLines } from "../common/text.js";

/** One line, for a paragraph, a heading, a list item or a table cell. */
export function escaped(text: string): string {
  return inert(text.trim().replace(/\s*\n\s*/g, " "))
    .replace(/[\\`*[\]<>&~$#@]|(?<![a-z\d])_|_(?![a-z\d])|(?<=www)\.|:(?=\/\/|[\w+-]+:)|^[-+=]|(?<=^\d+)[.)]/gi, "\\$&")
    .replaceAll("|", "&#124;");
}

export function fenced(text: string, language: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${language}\n${inertLines(text)}\n${fence}`;
}

/** The cells are Markdown already. All columns but the first are set to the right. */
export function table(head: string[], rows: string[][]): string {
  const rule = head.map((_, index) => (index === 0 ? "---" : "--:"));
  return [head, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
