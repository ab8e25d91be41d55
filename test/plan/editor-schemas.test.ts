import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import { readYamlFile } from "../../runner/input/yaml/yaml-file.js";
import { plainValue } from "../../runner/input/yaml/yaml-node.js";

const schema = (kind) => z.fromJSONSchema(JSON.parse(readFileSync(`dist/schemas/${kind}.json`, "utf8")));
const yamlFiles = ["client-under-test", "server-under-test", "templates"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`))
  .concat("rpc-parity.yaml", "rpc-parity.waivers.yaml")
  .filter((path) => path.endsWith(".yaml") && !path.includes("node_modules"))
  .map((path) => ({ path, content: plainValue(readYamlFile(path).root) }))
  .filter(({ content }) => content !== null);

test.each([
  ["config", ({ path }) => /(?:rpc-parity|config)\.yaml$/.test(path), { codecs: ["xml"] }],
  ["manifest", ({ path }) => path.endsWith("manifest.yaml"), { name: "a", command: ["a"], features: { codec: [] } }],
  ["waivers", ({ path }) => path.endsWith("waivers.yaml"), [{ case: "a", accept: { a: 1 } }]],
  ["scenarios", ({ content }) => content.scenarios, { name: "a", scenarios: [{ name: "a", steps: [{ cal: "A" }] }] }],
  ["suite", ({ content }) => content.testCases, { nam: "a" }],
])("the %s schema accepts the repository's own files, and not a wrong one", (kind, isOfKind, wrong) => {
  const [files, checker] = [yamlFiles.filter(isOfKind), schema(kind)];

  expect(files).not.toHaveLength(0);
  expect(files.filter(({ content }) => !checker.safeParse(content).success).map(({ path }) => path)).toEqual([]);
  expect(checker.safeParse(wrong).success).toBe(false);
});
