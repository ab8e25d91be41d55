import { conformanceRegistry } from "../../contract/registry.js";
import { type Config, ConfigSchema } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import { fieldNamed, placeOf, readMessage } from "../../input/protobuf/proto-yaml.js";
import { readYamlFile, type YamlFile, type YamlOptions } from "../../input/yaml/yaml-file.js";
import { expandConfig, FeatureError } from "./settings.js";

/** Reads a feature file. `expandConfig` accepts what this returns. */
export function readFeatureFile(path: string, options: YamlOptions = {}): Config {
  return readConfig(readYamlFile(path, options));
}

/** Reads `features`, `includeCases` and `excludeCases` from a file that also has other keys, such as a manifest. */
export function readFeatures(file: YamlFile): Config {
  const { root } = file;
  if (root.kind !== "map") return readConfig(file);
  return readConfig(
    file.withRoot({ ...root, entries: root.entries.filter(({ key }) => fieldNamed(ConfigSchema, key.text)) }),
  );
}

function readConfig(file: YamlFile): Config {
  const config = readMessage(file, ConfigSchema, [], { registry: conformanceRegistry });
  try {
    // Contradictions are looked for here, where they still have a line.
    expandConfig(config);
  } catch (error) {
    throw error instanceof FeatureError
      ? file.errorOn(placeOf(file.root, ConfigSchema, error.path), error.message)
      : error;
  }
  return config;
}
