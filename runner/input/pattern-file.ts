import { readTextFile, readTextToRewrite } from "./text-file.js";

const MAX_FILE_MIB = 16;

/** The values of a pattern flag, with each `@file` replaced by the file's lines, less blank ones and comments. */
export function readPatterns(values: readonly string[]): string[] {
  return values.flatMap((value) => {
    if (!value.startsWith("@")) return [value];
    if (value === "@") return [];
    return linesOf(readTextFile(value.slice(1), MAX_FILE_MIB))
      .filter(isPatternLine)
      .map((line) => line.trim());
  });
}

export function readListToRewrite(path: string): string[] {
  return linesOf(readTextToRewrite(path, MAX_FILE_MIB));
}

/** Every line as it is written, up to the last that is not blank. */
function linesOf(text: string): string[] {
  return text.trim() === "" ? [] : text.trimEnd().split("\n");
}

export function isPatternLine(line: string): boolean {
  return /^\s*[^\s#]/.test(line);
}
