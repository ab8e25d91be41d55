import { expect, test } from "vitest";
import { CLI, judged, scratch } from "../../support/cli.js";

const FEATURES = `features:
  { versions: [HTTP_VERSION_2], protocols: [PROTOCOL_CONNECT], codecs: [CODEC_JSON], supportsTls: false }`;

// A case that does not vary the codec takes the plainest one there is, which is otherwise always protobuf.
test.each(["client", "server"])("a correct %s that has only JSON passes every case", async (side) => {
  const words = ["--mode", side, "--conf", "features.yaml", "--strict"];
  const folder = scratch({ "features.yaml": FEATURES });
  const { exitCode, tests } = await judged([...words, "--", process.execPath, CLI, `reference-${side}`], folder);

  expect(tests.filter(({ name, outcome }) => name.includes("Compression Use") && outcome === "passed")).not.toEqual([]);
  expect([exitCode, tests.filter(({ outcome }) => outcome === "failed")]).toEqual([0, []]);
});
