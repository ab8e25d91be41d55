import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "./input-error.js";

/** The file itself, or the YAML files in a folder. */
export function suiteFilesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const files = readdirSync(path, { recursive: true, encoding: "utf8" }).filter((name) => /\.ya?ml$/i.test(name));
  if (files.length === 0) throw new InputError(`${path}: there is no suite file in this folder`);
  return files.sort().map((name) => join(path, name));
}
