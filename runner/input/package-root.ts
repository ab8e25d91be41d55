import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

function nearestPackage(folder: string): string {
  if (existsSync(join(folder, "package.json"))) return folder;
  if (dirname(folder) === folder) throw new Error("rpc-parity's files have been moved out of their package");
  return nearestPackage(dirname(folder));
}

/** The folder of rpc-parity's package.json. It is searched for, as bundles and sources lie at different depths. */
export const packageRoot: string = nearestPackage(import.meta.dirname);
