// Finding the tools that a program needs on this machine.
import which from "which";
import type { Recipe, Tool } from "./recipe.js";

/** The variable that names a tool which is not on the PATH, such as RPC_PARITY_CHROMIUM. */
function settingFor({ name }: Tool): string {
  return `RPC_PARITY_${name.toUpperCase().replace(/\W/g, "_")}`;
}

export function findTool(tool: Tool): string | undefined {
  const chosen = process.env[settingFor(tool)];
  for (const command of chosen ? [chosen] : (tool.commands ?? [tool.name])) {
    const path = which.sync(command, { nothrow: true });
    if (path) return path;
  }
  return undefined;
}

/** Why the program cannot run here, and what to do about it. */
export function missingToolchain({ name, toolchain }: Recipe): string | undefined {
  const tool = toolchain.find((each) => !findTool(each));
  return (
    tool &&
    `${name} needs ${tool.name}, which was not found. Install it (${tool.install}), or set ${settingFor(tool)} to its path`
  );
}
