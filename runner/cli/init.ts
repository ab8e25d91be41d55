// `rpc-parity init`
import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { type StarterFile, type StarterKind, starterFiles } from "../init/starter-files.js";
import { InputError } from "../input/input-error.js";
import { packageRoot } from "../input/package-root.js";
import { CONFIG_NAME } from "../plan/project-config.js";
import { shellCommand } from "../report/repeat-command.js";
import { indented } from "../report/text.js";

export function init(kind: StarterKind): void {
  const files = starterFiles(kind);
  const kept = files.filter((file) => !create(file));
  const config = kept.find(({ path }) => path === CONFIG_NAME);
  const lines = [
    ...files.map((file) => `${kept.includes(file) ? "kept " : "wrote"}  ${file.path}`),
    ...(config && kept.length < files.length
      ? ["", `${CONFIG_NAME} was there already. To run the new files, it needs:`, ...indented(config.text.trim(), "  ")]
      : []),
    "",
    "Next:",
    ...(isInstalledHere() ? [] : installCommands().map((command) => `  ${command}`)),
    "  npx rpc-parity run",
  ];
  process.stdout.write(`${lines.join("\n")}\n`);
}

/** False if something is at that path already. */
function create({ path, text }: StarterFile): boolean {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) return false;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: "wx" });
    return true;
  } catch (error) {
    throw new InputError(`${path}: cannot write this file: ${(error as Error).message}`);
  }
}

/** The starter files import the package, which `npx` alone does not leave where they can find it. */
function isInstalledHere(): boolean {
  try {
    return Boolean(createRequire(resolve("package.json")).resolve("rpc-parity/package.json"));
  } catch {
    return false;
  }
}

/** The package is in no registry, so these install the copy that is running, which is built already. */
function installCommands(): string[] {
  return [
    ["npm", "pack", "--ignore-scripts", packageRoot],
    ["npm", "install", "--save-dev", `./${manifest.name}-${manifest.version}.tgz`],
  ].map((words) => shellCommand(words, process.platform));
}
