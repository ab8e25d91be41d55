// `rpc-parity init`
import { lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, resolve, sep } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { type StarterFile, type StarterKind, starterFiles } from "../../init/starter-files.js";
import { causeOf, InputError } from "../../input/input-error.js";
import { orUndefined } from "../../input/or-undefined.js";
import { packageRoot } from "../../input/package-root.js";
import { findYamlFile } from "../../input/yaml-names.js";
import { CONFIG_NAME } from "../../plan/config/project-config.js";
import { shellCommand } from "../../report/common/repeat-command.js";
import { indented } from "../../report/common/text.js";
import { setVerdict } from "../output/ending.js";
import { cannotWrite } from "../output/files.js";
import { print } from "../output/standard-output.js";

export function init(kind: StarterKind): void {
  const files = starterFiles(kind);
  const kept = files.filter((file) => !create(file));
  const config = kept.find(({ path }) => path === CONFIG_NAME);
  const lines = [
    ...files.map((file) => `${kept.includes(file) ? "kept " : "wrote"}  ${twinOf(file.path) ?? file.path}`),
    ...(config && kept.length < files.length
      ? [
          "",
          `${twinOf(CONFIG_NAME)} was there already. To run the new files, it needs:`,
          ...indented(config.text.trim(), "  "),
        ]
      : []),
    "",
    "Next:",
    ...(isInstalledHere() ? [] : installCommands().map((command) => `  ${command}`)),
    "  npx rpc-parity run",
  ];
  print(`${lines.join("\n")}\n`);
  setVerdict(0);
}

/** False if something is at that path already. */
function create({ path, text }: StarterFile): boolean {
  try {
    if (twinOf(path) || lstatSync(path, { throwIfNoEntry: false })) return false;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: "wx" });
    return true;
  } catch (error) {
    if (error instanceof InputError) throw error;
    // A later `init` would keep half a file.
    if ((error as NodeJS.ErrnoException).syscall === "write") rmSync(path);
    throw new InputError(cannotWrite(path, causeOf(error)));
  }
}

/** The YAML file that is there, under any spelling of this name. */
function twinOf(path: string): string | undefined {
  return findYamlFile(dirname(path), basename(path))?.replaceAll(sep, "/");
}

/** The starter files import the package, which `npx` alone does not leave where they can find it. */
function isInstalledHere(): boolean {
  return Boolean(orUndefined(() => createRequire(resolve("package.json")).resolve("rpc-parity/package.json")));
}

/** The package is in no registry, so these install the copy that is running, which is built already. */
function installCommands(): string[] {
  return [
    ["npm", "pack", "--ignore-scripts", packageRoot],
    ["npm", "install", "--save-dev", `./${manifest.name}-${manifest.version}.tgz`],
  ].map((words) => shellCommand(words, process.platform));
}
