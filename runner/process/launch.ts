// From a recipe to a command that can be started.
import { resolve } from "node:path";
import { packageRoot } from "../input/package-root.js";
import { noteInput } from "../input/used-files.js";
import { BuildError, ensureBuilt } from "./build-cache.js";
import type { Launch } from "./child.js";
import { expand, expandValues, type Recipe, type Variables } from "./recipe.js";
import { findTool } from "./toolchain.js";

/** Builds the program if it has to be built. A message says why that failed. */
export async function prepareLaunch(
  recipe: Recipe,
  role: string,
  notice: (message: string) => void,
): Promise<Launch | string> {
  const label = `${role} ${recipe.name}`;
  const { folder, build, toolchain } = recipe;
  // A command from the command line is run as it was typed.
  if (folder === undefined) return noted({ label, command: recipe.command });
  const tools = Object.fromEntries(toolchain.map((tool) => [`tool:${tool.name}`, findTool(tool) ?? tool.name]));
  const variables: Variables = { ...tools, node: process.execPath, package: packageRoot, folder };
  try {
    if (build) variables.build = await ensureBuilt(build, folder, variables, label, notice);
  } catch (error) {
    if (error instanceof BuildError) return error.message;
    throw error;
  }
  const command = recipe.command.map((word) => expand(word, variables));
  return noted({ label, command, cwd: folder, env: expandValues(recipe.env, variables) });
}

/** A word of the command may be the program's file, or one that it reads. */
function noted(launch: Launch): Launch {
  for (const word of launch.command) noteInput(resolve(launch.cwd ?? ".", word));
  return launch;
}
