import { readTextFile } from "./text-file.js";

const MAX_FILE_MIB = 16;

/** The values of a pattern flag, with each `@file` replaced by the file's lines, less blank ones and comments. */
export function readPatterns(values: readonly string[]): string[] {
  return values.flatMap((value) => {
    if (!value.startsWith("@")) return [value];
    if (value === "@") return [];
    return readPatternLines(value.slice(1))
      .filter(isPatternLine)
      .map((line) => line.trim());
  });
}

/** Every line as it is written, up to the last that is not blank. */
export function readPatternLines(path: string): string[] {
  const text = readTextFile(path, MAX_FILE_MIB).trimEnd();
  return text === "" ? [] : text.split("\n");
}

export function isPatternLine(line: string): boolean {
  return /^\s*[^\s#]/.test(line);
}
