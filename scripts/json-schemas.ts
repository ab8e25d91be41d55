import { mkdirSync, writeFileSync } from "node:fs";
import { ConfigSchema } from "../runner/gen/connectrpc/conformance/v1/config_pb.js";
import { TestSuiteSchema } from "../runner/gen/connectrpc/conformance/v1/suite_pb.js";
import { protoJsonSchema } from "./proto-json-schema.js";

/** Writes dist/schemas/<kind>.json for editors, from the definitions that the readers use. */
export function writeJsonSchemas(): void {
  const schemas = {
    suite: protoJsonSchema(TestSuiteSchema, true),
    features: protoJsonSchema(ConfigSchema, false),
  };
  mkdirSync("dist/schemas", { recursive: true });
  for (const [kind, schema] of Object.entries(schemas)) {
    writeFileSync(`dist/schemas/${kind}.json`, JSON.stringify(schema));
  }
}
