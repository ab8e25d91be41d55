import { mkdirSync, writeFileSync } from "node:fs";
import * as z from "zod";
import { ConfigSchema } from "../runner/gen/connectrpc/conformance/v1/config_pb.js";
import { TestSuiteSchema } from "../runner/gen/connectrpc/conformance/v1/suite_pb.js";
import { waiverFileSchema } from "../runner/judge/waivers/waiver-file.js";
import { projectConfigSchema } from "../runner/plan/config/project-config.js";
import { manifestSchema } from "../runner/plan/implementations/manifest.js";
import { scenarioSuiteSchema } from "../runner/subjects/service/scenarios/suite-schema.js";
import { protoJsonSchema, TABLE } from "./proto-json-schema.js";

type JsonSchema = z.core.JSONSchema.JSONSchema;
type Definitions = Record<string, JsonSchema>;

/** Writes dist/schemas/<kind>.json for editors, from the definitions that the readers use. */
export function writeJsonSchemas(): void {
  const features = protoJsonSchema(ConfigSchema, false);
  const schemas = {
    suite: protoJsonSchema(TestSuiteSchema, true),
    features,
    config: zodJsonSchema(projectConfigSchema),
    manifest: withFeatures(zodJsonSchema(manifestSchema), features.definitions as Definitions),
    waivers: zodJsonSchema(waiverFileSchema),
    scenarios: zodJsonSchema(scenarioSuiteSchema, true),
  };
  mkdirSync("dist/schemas", { recursive: true });
  for (const [kind, schema] of Object.entries(schemas)) {
    writeFileSync(`dist/schemas/${kind}.json`, JSON.stringify(schema));
  }
}

/** With `tables`, an entry of any list may be a `for` table, which is expanded before the file is checked. */
function zodJsonSchema(schema: z.ZodType, tables = false): JsonSchema {
  return z.toJSONSchema(schema, {
    io: "input",
    target: "draft-7",
    override: ({ jsonSchema }) => {
      if (tables && jsonSchema.items) jsonSchema.items = { anyOf: [jsonSchema.items, TABLE] } as JsonSchema;
    },
  });
}

/** A manifest leaves the keys of a feature file to that file's reader. */
function withFeatures(manifest: JsonSchema, definitions: Definitions): JsonSchema {
  const own = manifest.properties ?? {};
  const shared = Object.entries(definitions[ConfigSchema.typeName]?.properties ?? {}).filter(([key]) => key in own);
  return { ...manifest, properties: { ...own, ...Object.fromEntries(shared) }, definitions };
}
