import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import { readYamlFile } from "../../runner/input/yaml/yaml-file.js";
import { plainValue } from "../../runner/input/yaml/yaml-node.js";
import { builtInSuites } from "../../runner/plan/suites/built-in-suites.js";

const schema = (kind) => z.fromJSONSchema(JSON.parse(readFileSync(`dist/schemas/${kind}.json`, "utf8")));

test("the suite schema accepts every built-in suite, and no misspelt key", () => {
  const suite = schema("suite");
  const refused = builtInSuites().filter(({ file }) => !suite.safeParse(plainValue(readYamlFile(file).root)).success);
  expect(refused.map(({ file }) => file)).toEqual([]);
  expect(suite.safeParse({ name: "S", testCases: [{ for: 2, streamTyp: "unary" }] }).success).toBe(false);
});

test("the features schema knows the values of an enum", () => {
  const features = schema("features");
  expect(features.safeParse({ features: { codecs: ["CODEC_JSON"], supports_tls: false } }).success).toBe(true);
  expect(features.safeParse({ features: { codecs: ["json"] } }).success).toBe(false);
});
