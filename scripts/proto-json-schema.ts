// JSON Schemas, for editors, of the YAML files that are read as protobuf messages. The reader has the last word:
// it also takes field numbers and any letter case, and checks what a schema cannot.
import { type DescEnum, type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { ClientCompatRequestSchema } from "../runner/gen/connectrpc/conformance/v1/client_compat_pb.js";
import { HeaderSchema } from "../runner/gen/connectrpc/conformance/v1/service_pb.js";
import { TestCaseSchema, TestSuiteSchema } from "../runner/gen/connectrpc/conformance/v1/suite_pb.js";
import { shortName } from "../runner/input/yaml/typed-scalar.js";

type Json = Record<string, unknown>;

const TEXT = { type: ["string", "number", "boolean", "null"] };
const VARIABLE = { type: "string", pattern: "\\$\\{" };
export const TABLE = { type: "object", properties: { for: {} }, required: ["for"] };
const REPEAT = { type: "object", properties: { repeat: {}, times: {} }, required: ["repeat", "times"] };
const BYTES = { type: "object", properties: { text: {}, hex: {}, noise: {} }, additionalProperties: false };

/** With `shortForms`, also what docs/writing-cases.md lists under "Short forms". */
export function protoJsonSchema(root: DescMessage, shortForms: boolean): Json {
  const definitions: Record<string, Json> = {};
  const or = (plain: Json, ...short: Json[]): Json => (shortForms ? { anyOf: [plain, ...short] } : plain);

  function message(schema: DescMessage): Json {
    if (schema.typeName === "google.protobuf.Any") return { type: "object" };
    if (!definitions[schema.typeName]) {
      const definition: Json = { type: ["object", "null"], additionalProperties: false };
      definitions[schema.typeName] = definition;
      definition.properties = { ...(shortForms ? shortKeys(schema) : {}), ...properties(schema) };
    }
    return { $ref: `#/definitions/${schema.typeName}` };
  }

  function shortKeys(schema: DescMessage): Json {
    if (schema === TestSuiteSchema) return { define: {} };
    if (schema !== TestCaseSchema) return {};
    return { name: TEXT, for: {}, each: message(schema), ...properties(ClientCompatRequestSchema) };
  }

  function properties({ fields }: DescMessage): Json {
    return Object.fromEntries(
      fields.flatMap((field) => [field.name, field.jsonName].map((key) => [key, value(field)])),
    );
  }

  function value(field: DescField): Json {
    if (field.fieldKind === "map") return or({ type: "object", additionalProperties: single(field) }, VARIABLE);
    if (field.fieldKind !== "list") return or(single(field), VARIABLE);
    // A case lists `for` among its own keys, so that the others are still checked.
    const items = field.message === TestCaseSchema ? single(field) : or(single(field), VARIABLE, TABLE);
    return or({ type: "array", items }, VARIABLE, ...(field.message === HeaderSchema ? [{ type: "object" }] : []));
  }

  function single(field: DescField): Json {
    if (field.message) return message(field.message);
    if (field.enum) return { anyOf: [{ enum: spellings(field.enum, shortForms) }, { type: "integer" }] };
    if (field.scalar === ScalarType.BOOL) return { type: "boolean" };
    if (field.scalar === ScalarType.STRING) return or(TEXT, REPEAT);
    return field.scalar === ScalarType.BYTES ? or(TEXT, REPEAT, BYTES) : { type: ["number", "string"] };
  }

  return { $schema: "http://json-schema.org/draft-07/schema#", allOf: [message(root)], definitions };
}

function spellings(schema: DescEnum, shortForms: boolean): string[] {
  const names = schema.values.map(({ name }) => name);
  const short = shortForms ? names.map((name) => shortName(name, schema).toLowerCase()) : [];
  return [...new Set([...short, ...short.map((name) => name.replaceAll("_", "-")), ...names])];
}
