// rpc-parity.yaml: what a plain `rpc-parity run` runs.
import { dirname, relative, resolve } from "node:path";
import * as z from "zod";
import { CODEC_NAMES, COMPRESSION_NAMES } from "../../contract/transports.js";
import { noteSuitesAt } from "../../input/suite-paths.js";
import { noteInput } from "../../input/used-files.js";
import { parseChecked } from "../../input/yaml/checked-yaml.js";
import { readYamlFile, YamlFile } from "../../input/yaml/yaml-file.js";
import { findYamlFile } from "../../input/yaml-names.js";
import { normalisersSchema, segmentSchema, serviceSchema } from "./service-config.js";
import { transportsSchema } from "./transport-names.js";

export const CONFIG_NAME = "rpc-parity.yaml";
const WAIVER_FILE_NAME = "rpc-parity.waivers.yaml";
const SELECTING_KEYS = ["clients", "servers", "suites", "services"] as const;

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
  /** Null if there is none, and the defaults apply. */
  configFile: string | null;
  /** Where a new waiver goes. */
  waiverFile: string;
  /** The same file, if the config names it or it is there. */
  projectWaivers?: string;
}

/** Without `path`, the config in the working directory, or the defaults if there is none. */
export function readProject(path: string | undefined): Project {
  const configFile = path ?? findYamlFile(".", CONFIG_NAME) ?? null;
  const file = configFile === null ? new YamlFile(CONFIG_NAME, "") : readYamlFile(configFile);
  const config = parseChecked(file, projectConfigSchema);
  if (configFile !== null) refuseEmpty(file, config);
  const folder = resolve(dirname(file.path));
  const waivers = config.waivers ?? findYamlFile(folder, WAIVER_FILE_NAME);
  const waiverFile = relative(".", resolve(folder, waivers ?? WAIVER_FILE_NAME));
  noteInput(waiverFile);
  noteListedFiles(config, folder);
  return {
    config,
    file,
    folder,
    configFile,
    waiverFile,
    projectWaivers: waivers === undefined ? undefined : waiverFile,
  };
}

/** Such a config is unfinished or was cut short, and the built-in programs would pass in place of the project's own. */
function refuseEmpty(file: YamlFile, config: Project["config"]): void {
  const advice = "Name clients, servers, suites or services; to test the built-in programs, remove the file.";
  if (file.root.kind !== "map" || file.root.entries.length === 0)
    throw file.errorAt([], `the config is empty. ${advice}`);
  const written = SELECTING_KEYS.filter((key) => file.nodeAt([key]));
  if (written[0] && written.every((key) => Object.keys(config[key] ?? {}).length === 0)) {
    throw file.errorAt([written[0]], `the config selects nothing. ${advice}`);
  }
}

/** They are the project's inputs also in a run whose flags leave them out. */
function noteListedFiles({ suites, services }: Project["config"], folder: string): void {
  const all = Object.values(services);
  for (const path of [...suites, ...all.flatMap((service) => service.suites)]) noteSuitesAt(resolve(folder, path));
  const others = all.flatMap(({ schema, routes = [], transportsModule = [] }) => [schema, routes, transportsModule]);
  for (const path of others.flat()) noteInput(resolve(folder, path));
}
