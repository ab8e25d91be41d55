// rpc-parity.yaml: what a plain `rpc-parity run` runs.
import { existsSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import * as z from "zod";
import { CODEC_NAMES, COMPRESSION_NAMES } from "../contract/encodings.js";
import { parseChecked } from "../input/checked-yaml.js";
import { readYamlFile, YamlFile } from "../input/yaml-file.js";
import { normalisersSchema, segmentSchema, serviceSchema } from "./service-config.js";
import { transportsSchema } from "./transport-names.js";

export const CONFIG_NAME = "rpc-parity.yaml";
const WAIVER_FILE_NAME = "rpc-parity.waivers.yaml";

const programs = (role: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(z.string()).optional().describe(`The ${role}s to test: names, or folders with a manifest.`);

export const projectConfigSchema = z.strictObject({
  clients: programs("client"),
  servers: programs("server"),
  suites: z
    .array(z.string())
    .default([])
    .describe("Suite files, or folders of them, to run beside the built-in cases."),
  builtInSuites: z.boolean().default(true).describe("Whether the built-in cases run."),
  transports: transportsSchema.optional().describe("The transports to run on. Left out, it is all of them."),
  codecs: z.array(z.enum(CODEC_NAMES)).min(1).default(["proto", "json"]),
  compressions: z.array(z.enum(COMPRESSION_NAMES)).min(1).default(["identity", "gzip"]),
  services: z.record(segmentSchema, serviceSchema).default({}).describe("Your own services, by name."),
  normalisers: normalisersSchema,
  waivers: z.string().optional().describe(`The project's waiver file. Left out, it is ${WAIVER_FILE_NAME}.`),
});

export interface Project {
  config: z.output<typeof projectConfigSchema>;
  file: YamlFile;
  /** What the config's paths are relative to. */
  folder: string;
  /** It need not exist unless the config names it. */
  waiverFile: string;
}

/** Without `path`, the config in the working directory, or the defaults if there is none. */
export function readProject(path: string | undefined): Project {
  const file =
    path !== undefined || existsSync(CONFIG_NAME) ? readYamlFile(path ?? CONFIG_NAME) : new YamlFile(CONFIG_NAME, "");
  const config = parseChecked(file, projectConfigSchema);
  const folder = resolve(dirname(file.path));
  return { config, file, folder, waiverFile: relative(".", resolve(folder, config.waivers ?? WAIVER_FILE_NAME)) };
}
