import { describe, expect, test } from "vitest";
import { store } from "../subjects/service/project.js";
import { cli, scratch, writeFiles } from "../support/cli.js";
import { fixtureCommand, manifest, suiteOf } from "../support/programs.js";

const WAIVER = "- { reason: r, case: Mine/a, accept: { error.code: aborted }, intermittent: true }";
const server = (version: string) => ({
  "server-under-test/mine/manifest.yaml": manifest("mine", fixtureCommand("planted", "server", "none"), { version }),
});
// With an answer that is written out, the expectation says nothing of the request.
const suite = (text: string) =>
  suiteOf("failure", {
    a: {},
    b: { requestHeaders: { "x-asked": text }, expectedResponse: { error: { code: "aborted" } }, level: "should" },
  });
const CALLS = ["--server", "mine", "--test-file", "suite.yaml", "--transport", "connect-h1"];

/** Makes the first shard, changes the project, and makes the second. */
async function shards(folder: string, words: string[], changes: Record<string, string>, more: string[] = []) {
  await cli(["run", ...words, "--shard", "1/2", "--record", "1.jsonl"], folder);
  writeFiles(folder, changes);
  await cli(["run", ...words, ...more, "--shard", "2/2", "--record", "2.jsonl"], folder);
  return (...flags: string[]) => cli(["report", "1.jsonl", "2.jsonl", ...flags], folder);
}

describe.concurrent("`report` refuses shards that differ", () => {
  test.each([
    ["a request", { "suite.yaml": suite("other") }, [], /another plan/, undefined],
    ["a program's version", server("2"), [], /differ in their programs/, undefined],
    ["--strict", {}, ["--strict"], /differ in --strict/, { flag: "--strict", exitCode: 1 }],
    [
      "waivers",
      { "rpc-parity.waivers.yaml": WAIVER },
      [],
      /differ in their waivers/,
      { flag: "--no-waivers", exitCode: 0 },
    ],
  ])("in %s", async (_, changes, more, message, remedy) => {
    const report = await shards(scratch({ "suite.yaml": suite("q"), ...server("1") }), CALLS, changes, more);
    const { exitCode, stderr } = await report();
    expect(stderr).toMatch(message);
    expect(exitCode).toBe(2);
    if (remedy) expect((await report(remedy.flag)).exitCode).toBe(remedy.exitCode);
  });

  test("in a scenario's steps", async () => {
    const scenarios = (...steps) => ({ name: "S", scenarios: ["a", "b"].map((name) => ({ name, steps })) });
    const changed = { "suite.yaml": JSON.stringify(scenarios({ call: "Tick" }, { call: "Tick" })) };
    const report = await shards(store(scenarios({ call: "Tick" }), { transports: ["in-process"] }), [], changed);
    expect(await report()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("another plan") });
  });
});
