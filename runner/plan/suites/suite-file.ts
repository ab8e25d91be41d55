import { conformanceRegistry as registry } from "../../contract/registry.js";
import { type TestCase, type TestSuite, TestSuiteSchema } from "../../gen/connectrpc/conformance/v1/suite_pb.js";
import { InputError, quote } from "../../input/input-error.js";
import { fieldNamed, placeOf, readMessage } from "../../input/protobuf/proto-yaml.js";
import { expected } from "../../input/yaml/typed-scalar.js";
import { readYamlFile, type YamlFile, type YamlOptions } from "../../input/yaml/yaml-file.js";
import { withoutKeys } from "../../input/yaml/yaml-node.js";
import { expandTemplates } from "../../input/yaml/yaml-templates.js";
import { YAML_ENDING } from "../../input/yaml-names.js";
import { CaseReader, enforce } from "./case-reader.js";
import { suiteConstraints } from "./constraints.js";

export interface Suite {
  file: string;
  /** Each case is complete: it has its service, method, level, rule and axes, and its messages are padded. */
  definition: TestSuite;
  /** A built-in suite that connectconformance has no counterpart of. */
  further: boolean;
  /** Where each case is written, as `file:line`. Built-in suites have none. */
  sources?: Map<TestCase, string | undefined>;
}

interface SuiteOptions extends YamlOptions {
  /** Refuse a `must` or `should` case that names no rule. */
  readonly needsRules?: boolean;
}

export function readSuites(paths: readonly string[], options: SuiteOptions = {}): Suite[] {
  const suites = new Map<string, Suite>();
  for (const path of new Set(paths)) {
    const file = readYamlFile(path, options);
    if (!YAML_ENDING.test(path))
      throw new InputError(`${path}: the name of a suite file must end in ".yaml" or ".yml".`);
    const suite = readSuite(file, options);
    const { name } = suite.definition;
    const earlier = suites.get(name);
    if (earlier) {
      const place = placeOf(file.root, TestSuiteSchema, ["name"]);
      throw file.errorOn(place, `${earlier.file} already has a suite named ${quote(name)}.`);
    }
    suites.set(name, suite);
  }
  return [...suites.values()];
}

export function readSuite(written: YamlFile, { needsRules = false }: SuiteOptions = {}): Suite {
  const file = expandTemplates(written);
  const { root } = file;
  if (root.kind !== "map") throw expected(file, root, "a suite, with name and testCases");
  const cases = root.entries.find(
    ({ key }) => fieldNamed(TestSuiteSchema, key.text) === TestSuiteSchema.field.testCases,
  );
  const head = file.withRoot(cases ? withoutKeys(root, cases.key.text) : root);
  const definition = readMessage(head, TestSuiteSchema, [], { registry, shorthand: true });
  enforce(file, root, TestSuiteSchema, suiteConstraints(definition));
  if (cases?.value.kind !== "list" || cases.value.items.length === 0 || definition.testCases.length > 0) {
    throw file.errorOn(cases?.key ?? root, "the suite needs one list of testCases, with at least one case.");
  }
  const reader = new CaseReader(file, definition, needsRules);
  definition.testCases = cases.value.items.map((node) => reader.read(node));
  const lines = file.sourcesOf(cases.value.items);
  const sources = new Map(definition.testCases.map((testCase, index) => [testCase, lines[index]]));
  return { file: file.path, definition, further: false, sources };
}
