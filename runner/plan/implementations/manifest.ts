import { existsSync, readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import { quote } from "../../input/input-error.js";
import { packageRoot } from "../../input/package-root.js";
import { compilePattern } from "../../input/pattern.js";
import { didYouMeanOrList } from "../../input/suggest.js";
import { noteInput } from "../../input/used-files.js";
import { parseChecked, verbatim } from "../../input/yaml/checked-yaml.js";
import { readYamlFile, type YamlFile } from "../../input/yaml/yaml-file.js";
import { findYamlFile } from "../../input/yaml-names.js";
import { knownVariables, recipeShape } from "../../process/recipe-schema.js";
import { readFeatures } from "./features.js";
import { EXTENSIONS, type Implementation, type Role } from "./implementation.js";
import { type ConfigSetting, expandConfig } from "./settings.js";

export const MANIFEST_NAME = "manifest.yaml";
const WAIVERS_NAME = "waivers.yaml";

const featureFileKey = z.unknown().optional().describe("As in a connectconformance feature file.");

export const manifestSchema = z
  .strictObject({
    name: z.string().regex(/^\w[\w.+@-]*$/, "use letters, digits, dots and hyphens"),
    version: verbatim.optional().describe("The version of the SDK."),
    ...recipeShape,
    features: featureFileKey,
    includeCases: featureFileKey,
    excludeCases: featureFileKey,
    extensions: z.array(z.enum(EXTENSIONS)).default([]).describe("The additions to the stdio contract that it speaks."),
    concurrent: z.boolean().default(false).describe("A client in which a call that hangs holds up no other."),
    standIn: z.boolean().default(false).describe("It stands where connectconformance uses grpc-go."),
    onRequest: z.boolean().default(false).describe("It runs only when it is named."),
    waivers: z.string().min(1).optional().describe("Its waiver file, if that is not waivers.yaml beside the manifest."),
    waiversFrom: z
      .string()
      .optional()
      .describe("A built-in implementation that it is built on, whose waivers apply too."),
    cannotObserve: z
      .array(z.strictObject({ path: z.string(), when: z.literal("error").optional(), reason: z.string().min(1) }))
      .default([])
      .describe("What the SDK's API cannot show."),
    cannotRun: z
      .array(z.strictObject({ case: z.string().min(1), reason: z.string().min(1) }))
      .default([])
      .describe("Cases that the program has no way to set up. They are skipped as unsupported."),
  })
  .superRefine(knownVariables());

export function readManifest(path: string, role: Role, builtIn: boolean): Implementation {
  const file = readYamlFile(path);
  const { name, version, command, env, toolchain, build, ...traits } = parseChecked(file, manifestSchema);
  const folder = resolve(dirname(path));
  const waiverFile = traits.waivers ? resolve(folder, traits.waivers) : findYamlFile(folder, WAIVERS_NAME);
  if (waiverFile) noteInput(waiverFile);
  let settings: ConfigSetting[] | undefined;
  return {
    role,
    name,
    version,
    folder,
    command,
    env,
    toolchain,
    build,
    // Most manifests are read only to see whether they are wanted.
    settings: () => {
      settings ??= expandConfig(readFeatures(file));
      return settings;
    },
    extensions: new Set(traits.extensions),
    concurrent: traits.concurrent,
    standIn: traits.standIn,
    onRequest: traits.onRequest,
    builtIn,
    blindSpots: traits.cannotObserve.map((spot) => ({ role, implementation: name, ...spot })),
    cannotRun: traits.cannotRun.map((entry) => ({ covers: compilePattern(entry.case), reason: entry.reason })),
    borrowedWaiverFile: traits.waiversFrom === undefined ? undefined : shippedWaivers(file, role, traits.waiversFrom),
    waiverFile,
  };
}

function shippedWaivers(file: YamlFile, role: Role, name: string): string {
  const parent = join(packageRoot, `${role}-under-test`);
  const names = readdirSync(parent).filter((each) => existsSync(join(parent, each, WAIVERS_NAME)));
  if (names.includes(name)) return join(parent, name, WAIVERS_NAME);
  const hint = didYouMeanOrList(name, names, "These have some");
  throw file.errorAt(["waiversFrom"], `no built-in ${role} named ${quote(name)} has waivers.${hint}`);
}
