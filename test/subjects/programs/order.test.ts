import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, scratch } from "../../support/cli.js";
import { suiteOf } from "../../support/programs.js";

test("a case that bounds what a sender gets through waits for the others", async () => {
  const bounded = { expectedJournal: { level: "should", rule: "ours", maxResponsesSent: 3 } };
  const others = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`other-${index}`, {}]));
  const folder = scratch({ "suite.yaml": suiteOf("stream", { bounded, ...others }) });
  const sides = ["--client", "reference", "--server", "reference", "--transport", "grpc-h2"];
  const { exitCode } = await cli(["run", ...sides, "--test-file", "suite.yaml", "--record", "run.jsonl"], folder);

  const attempts = readFileSync(join(folder, "run.jsonl"), "utf8")
    .split("\n")
    .filter((line) => line.includes('"pace"'));
  expect([exitCode, attempts.length]).toEqual([0, 301]);
  expect(attempts.findIndex((line) => line.includes("Mine/bounded/"))).toBeGreaterThan(200);
});
