import { readTextFile } from "./text-file.js";

const MAX_FILE_MIB = 16;

/** The values of a pattern flag, with each `@file` replaced by the file's lines, less blank ones and comments. */
export function readPatterns(values: readonly string[]): string[] {
  return values.flatMap((value) => {
    if (!value.startsWith("@")) return [value];
    if (value === "@") return [];
    return readTextFile(value.slice(1), MAX_FILE_MIB)
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => line !== "" && !line.startsWith("#"));
  });
}
