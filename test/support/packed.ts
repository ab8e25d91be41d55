// The package as its users get it.
import { cpSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { packageRoot } from "../../runner/input/package-root.js";
import { scratch } from "./cli.js";

/** A copy of the working tree without dist/, so that packing it builds nothing under the other tests' feet. */
export async function copyOfCheckout() {
  const copy = scratch();
  const { stdout } = await execa("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: packageRoot,
  });
  const { stdout: deleted } = await execa("git", ["ls-files", "-z", "--deleted"], { cwd: packageRoot });
  for (const file of stdout.split("\0").filter((name) => name && !deleted.split("\0").includes(name))) {
    cpSync(join(packageRoot, file), join(copy, file));
  }
  return copy;
}

/** Runs `npm pack`, and returns the tarball. */
export async function pack() {
  const [copy, destination] = [await copyOfCheckout(), scratch()];
  symlinkSync(join(packageRoot, "node_modules"), join(copy, "node_modules"), "junction");
  await execa("npm", ["pack", "--pack-destination", destination], { cwd: copy });
  return join(destination, readdirSync(destination)[0] ?? "");
}

/** A new project that holds `files`, with `packages` installed by npm. */
export async function projectWith(packages: string[], files: Record<string, string> = {}) {
  const folder = scratch({ "package.json": '{ "private": true, "type": "module" }', ...files });
  await execa("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", ...packages], { cwd: folder });
  return folder;
}
