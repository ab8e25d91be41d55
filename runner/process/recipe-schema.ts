import * as z from "zod";
import { didYouMeanOrList } from "../input/suggest.js";
import { verbatim } from "../input/yaml/checked-yaml.js";
import { type Recipe, VARIABLE } from "./recipe.js";

export const commandSchema = z.array(verbatim).min(1).describe("The program and its arguments. No shell reads them.");
const environment = z.record(z.string(), verbatim).default({}).describe("Variables added to the environment.");

const step = z.union([
  commandSchema.transform((run) => ({ run, env: {} })),
  z.strictObject({ run: commandSchema, env: environment }),
]);

/** The keys of a Recipe that a file gives. */
export const recipeShape = {
  command: commandSchema,
  env: environment,
  toolchain: z
    .array(z.strictObject({ name: z.string(), commands: z.array(z.string()).min(1).optional(), install: z.string() }))
    .default([])
    .describe("Tools that must be installed. Without them the program is skipped."),
  build: z
    .strictObject({
      inputs: z.array(z.string()).min(1).default(["."]).describe("Files and folders, copied with their layout kept."),
      directory: z.string().default(".").describe("Where in the copy the steps run. `${build}` is this folder."),
      steps: z.array(step).min(1),
    })
    .optional()
    .describe("Done on first use, and again when an input changes."),
};

/** A refinement that refuses a `${name}` which would never be replaced. `extra` names those that the caller supplies. */
export function knownVariables(extra: string[] = []): (recipe: Omit<Recipe, "name">, context: z.RefinementCtx) => void {
  return ({ command, env, toolchain, build }, context) => {
    const tools = toolchain.map(({ name }) => `tool:${name}`);
    const known = ["node", "package", "folder", ...(build ? ["build"] : []), ...tools, ...extra];
    for (const [key, value] of Object.entries({ command, env, build })) {
      const texts = JSON.stringify(value ?? null).match(/"(?:[^"\\]|\\.)*"/g) ?? [];
      const unknown = texts
        .flatMap((text) => [...text.matchAll(VARIABLE)])
        .find(([, name = ""]) => !known.includes(name));
      if (!unknown) continue;
      const hint = didYouMeanOrList(unknown[1] ?? "", known, "The variables here are");
      context.addIssue({ code: "custom", path: [key], message: `unknown variable ${unknown[0]}.${hint}` });
    }
  };
}
