import { readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { realPathOf } from "./file-identity.js";
import { InputError } from "./input-error.js";
import { noteInput, noteInputsLike } from "./used-files.js";
import { YAML_ENDING } from "./yaml-names.js";

/** The file itself, or the YAML files in a folder. */
export function suiteFilesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const files = readdirSync(path, { recursive: true, encoding: "utf8" }).filter((name) => YAML_ENDING.test(name));
  if (files.length === 0) throw new InputError(`${path}: there is no suite file in this folder`);
  return files.sort().map((name) => join(path, name));
}

/** Makes inputs of what `suiteFilesAt` would give, without reading the folder. */
export function noteSuitesAt(path: string): void {
  noteInput(path);
  noteInputsLike(new RegExp(`^${RegExp.escape(realPathOf(path) + sep)}.*${YAML_ENDING.source}`, "is"));
}
