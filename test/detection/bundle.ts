// Builds a built-in program with some of its source changed.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { packageRoot } from "../../runner/input/package-root.js";
import type { Role } from "../../runner/plan/implementations/implementation.js";
import { NODE_BUNDLE } from "../../scripts/node-bundle.js";

/** In `file`, given from the package root, the one place that reads `from` comes to read `to`. */
export type Patch = readonly [file: string, from: string, to: string];

/** The new text of each file, by its path. Throws if a patch has no place, or more than one. */
export function patchedSources(patches: readonly Patch[]): Map<string, string> {
  const sources = new Map<string, string>();
  for (const [file, from, to] of patches) {
    const path = join(packageRoot, file);
    const parts = (sources.get(path) ?? readFileSync(path, "utf8")).split(from);
    if (parts.length !== 2) throw new Error(`${file} has ${parts.length - 1} places that read: ${from}`);
    sources.set(path, parts.join(to));
  }
  return sources;
}

/** The text of the bundle. Throws if a patch is for a file that the program does not use. */
export async function bundle(side: Role, program: string, patches: readonly Patch[]): Promise<string> {
  const sources = patchedSources(patches);
  const { outputFiles } = await build({
    ...NODE_BUNDLE,
    absWorkingDir: packageRoot,
    entryPoints: [`${side}-under-test/${program}/main.ts`],
    write: false,
    logLevel: "silent",
    plugins: [
      {
        name: "patches",
        setup: ({ onLoad }) =>
          onLoad({ filter: /\.ts$/ }, ({ path }) => {
            const contents = sources.get(path);
            return sources.delete(path) ? { contents, loader: "ts" } : undefined;
          }),
      },
    ],
  });
  if (sources.size > 0) throw new Error(`the ${program} ${side} does not use ${[...sources.keys()].join(", ")}`);
  return outputFiles.map(({ text }) => text).join("");
}
