// The YAML files that are found by their names.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "./input-error.js";

export const YAML_ENDING = /\.ya?ml$/i;

/** The file in `folder` that is called `name`, in any letter case and with either ending. */
export function findYamlFile(folder: string, name: string): string | undefined {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const [found, rival] = readdirSync(folder)
    .filter((entry) => entry.toLowerCase().replace(YAML_ENDING, ".yaml") === name)
    .sort()
    .map((entry) => join(folder, entry));
  if (rival) throw new InputError(`${found} and ${rival} could both be meant; keep only one of them`);
  return found;
}
