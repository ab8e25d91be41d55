// Holds docs/features.md to the schema of a feature file, and to what the command makes of one.
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import {
  ConfigCaseSchema,
  ConfigSchema,
  FeaturesSchema,
} from "../../runner/gen/connectrpc/conformance/v1/config_pb.js";
import { cli, scratch } from "../support/cli.js";

const page = readFileSync(new URL("../../docs/features.md", import.meta.url), "utf8");
const examples = [...page.matchAll(/^```yaml\n(.*?)^```/gms)].map(([, yaml = ""]) => yaml);
const featureRows = tableUnder("Keys of `features`");

/** The rows between a heading and the next one, as cells without their backticks. */
function tableUnder(heading: string): string[][] {
  const section = page.split(/^#+ /m).find((text) => text.startsWith(`${heading}\n`)) ?? "";
  return [...section.matchAll(/^\| (`.*) \|$/gm)].map(([, row = ""]) => row.replaceAll("`", "").split(" | "));
}

async function runsSelectedBy(featureFile: string): Promise<string[]> {
  const folder = scratch({ "features.yaml": featureFile });
  const { exitCode, stdout, stderr } = await cli(["list", "--mode", "server", "--conf", "features.yaml"], folder);
  expect(exitCode, stderr).toBe(0);
  return stdout.split("\n").sort();
}

describe("docs/features.md", () => {
  it("lists exactly the keys of features, each with its values", () => {
    const inSchema = FeaturesSchema.fields.map((field) => {
      const named = field.enum?.values.filter(({ number }) => number !== 0).map(({ name }) => name);
      return [field.jsonName, named ?? ["true", "false"]];
    });
    expect(featureRows.map(([key, values]) => [key, values?.split(", ")])).toEqual(inSchema);
  });

  it("lists exactly the keys of an entry", () => {
    const rows = tableUnder("Keys of an entry in `includeCases` or `excludeCases`");
    expect(rows.map(([key]) => key)).toEqual(ConfigCaseSchema.fields.map(({ jsonName }) => jsonName));
  });

  it("shows exactly the top-level keys in its examples", () => {
    const shown = new Set(examples.join("").match(/^\w+(?=:)/gm));
    expect(shown).toEqual(new Set(ConfigSchema.fields.map(({ jsonName }) => jsonName)));
  });

  it("gives defaults that select the same runs as an empty file", async () => {
    const defaults = featureRows.map(([key, , value]) => `  ${key}: ${value}\n`).join("");
    const [spelledOut, empty] = await Promise.all([runsSelectedBy(`features:\n${defaults}`), runsSelectedBy("")]);
    expect(spelledOut).toEqual(empty);
  });

  it("has examples that the command accepts", async () => {
    await Promise.all(examples.map(runsSelectedBy));
  });
});
