import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { PatternSet } from "../../runner/input/pattern.js";
import { updatedList } from "../../runner/peer/known-failing.js";
import { cli, scratch } from "../support/cli.js";
import { fixtureCommand, suiteOf } from "../support/programs.js";

const RUNS = ["ok", "unary/ok", "other"].flatMap((testName) =>
  ["V:1/C:a", "V:1/C:b", "V:2/C:a", "V:2/C:a/(grpc client impl)", "V:2/C:b"].map((axes) => ({
    name: `S/${axes}/${testName}`,
    suite: "S",
    testName,
  })),
);
const update = (lines, failing) =>
  updatedList(lines, { runs: RUNS, belongs: (name) => failing.some((run) => run.name === name), keepUnmatched: false });
const matched = (patterns) => RUNS.filter(({ name }) => new PatternSet(patterns).matches(name));

test("a list matches just the failing runs, needs each of its patterns, and then stays as it is", async () => {
  const earlier = fc.subarray(["# why", "**/ok", "S/V:1/**", "S/**/other", "gone/**", "**/C:a/**"]);
  await fc.assert(
    fc.property(earlier, fc.subarray(RUNS), (lines, failing) => {
      const list = update(lines, failing);
      const patterns = list.filter((line) => line !== "" && !line.startsWith("#"));

      expect(matched(patterns)).toEqual(failing);
      expect(list.includes("# why")).toBe(lines.includes("# why"));
      expect(update(list, failing)).toEqual(list);
      for (const pattern of patterns) {
        expect(matched(patterns.filter((other) => other !== pattern))).not.toEqual(failing);
        if (!lines.includes(pattern)) expect(new Set(matched([pattern]).map((run) => run.testName)).size).toBe(1);
      }
    }),
    { seed: 8, numRuns: 200 },
  );
});

test("a case that fails everywhere takes one pattern", () => {
  expect(
    update(
      [],
      RUNS.filter(({ testName }) => testName === "other"),
    ),
  ).toEqual(["S/**/other"]);
});

test("the written list turns the run green, and keeps comments and entries for runs that were left out", async () => {
  const cwd = scratch({
    "suite.yaml": suiteOf("failure", { a: {}, b: {} }),
    "conf.yaml":
      "features: { protocols: [PROTOCOL_GRPC_WEB], supportsTls: false, compressions: [COMPRESSION_IDENTITY] }",
    "list.txt": "\uFEFF# see the tracker\r\nMine/**/a\r\n# not run today\r\nMine/**/b\r\n",
  });
  const flags = ["--compat", "--mode", "client", "--conf", "conf.yaml", "--test-file", "suite.yaml", "--skip", "**/b"];
  const run = (...more) =>
    cli([...flags, "--known-failing", "@list.txt", ...more, "--", ...fixtureCommand("planted", "client", "code")], cwd);

  expect((await run()).exitCode).toBe(1);
  expect((await run("--update-known-failing", "list.txt")).exitCode).toBe(0);
  expect(readFileSync(join(cwd, "list.txt"), "utf8")).toBe(
    "# see the tracker\nMine/HTTPVersion:2/**/a\n# not run today\nMine/**/b\n",
  );
  expect(await run()).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("failed as expected") });
});
