// The implementations that can be named: the built-in ones, and those in the project's own folders.
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError, quote } from "../../input/input-error.js";
import { packageRoot } from "../../input/package-root.js";
import { didYouMeanOrList, spelledAs } from "../../input/suggest.js";
import { findYamlFile } from "../../input/yaml-names.js";
import { type Implementation, isReference, type Role } from "./implementation.js";
import { MANIFEST_NAME, readManifest } from "./manifest.js";

export class Catalogue {
  private readonly known = new Map<Role, Implementation[]>();

  constructor(private readonly projectFolder?: string) {}

  /** A project's implementation takes the place of a built-in one of the same name. */
  all(role: Role): Implementation[] {
    return this.known.getOrInsertComputed(role, () => this.discover(role));
  }

  reference(role: Role): Implementation {
    const reference = this.all(role).find(isReference);
    if (!reference) throw new InputError(`the reference ${role} is missing from ${packageRoot}; reinstall rpc-parity`);
    return reference;
  }

  /** By name, or by the path from `base` of its manifest or its folder. */
  find(role: Role, word: string, base: string): Implementation {
    const named = byName(this.all(role), word);
    if (named) return named;
    const path = resolve(base, word);
    const manifest = statSync(path, { throwIfNoEntry: false })?.isDirectory()
      ? findYamlFile(path, MANIFEST_NAME)
      : path;
    if (manifest && existsSync(manifest)) {
      const read = readManifest(manifest, role, false);
      return this.all(role).find(({ folder, name }) => folder === read.folder && name === read.name) ?? read;
    }
    const names = this.all(role).map(({ name }) => name);
    const hint = didYouMeanOrList(word, names, `The ${role}s are`);
    throw new InputError(`there is no ${role} named ${quote(word)}, and no ${MANIFEST_NAME} at that path.${hint}`);
  }

  private discover(role: Role): Implementation[] {
    const { projectFolder } = this;
    const own = projectFolder && realpathSync(projectFolder) !== realpathSync(packageRoot) ? [projectFolder] : [];
    const implementations = [packageRoot, ...own].flatMap((root) => {
      const parent = join(root, `${role}-under-test`);
      const folders = existsSync(parent) ? readdirSync(parent).map((name) => join(parent, name)) : [];
      return folders
        .flatMap((folder) => findYamlFile(folder, MANIFEST_NAME) ?? [])
        .map((path) => readManifest(path, role, root === packageRoot));
    });
    return [...new Map(implementations.map((each) => [each.name, each])).values()];
  }
}

/** In any letter case. */
export function byName(implementations: Implementation[], word: string): Implementation | undefined {
  const wanted = spelledAs(
    word,
    implementations.map(({ name }) => name),
  );
  return implementations.find(({ name }) => name === wanted);
}
