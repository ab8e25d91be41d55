import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { packageRoot } from "../../runner/input/package-root.js";
import { cli, judged, scratch, writeFiles } from "../support/cli.js";
import { PLANTED, plantedProject, suiteOf } from "../support/programs.js";

const TOKEN = "s3cr3t-t0ken-value";
const large = {
  responseDefinition: { responseData: [{ repeat: "z", times: 50_000 }], responseTrailers: { "x-after": "a" } },
};
const SUITE = suiteOf("stream", {
  plain: {},
  open: { level: "parity" },
  large: { requestMessages: [large] },
  secured: { axes: ["tls"] },
  "signed-in": { requestHeaders: { authorization: `Bearer ${TOKEN}` } },
});
let project: string;
let live: Awaited<ReturnType<typeof judged>>;
let text: string;

beforeAll(async () => {
  project = plantedProject("trailer", SUITE);
  live = await judged([...PLANTED, "--record", "run.jsonl", "--junit", "out/junit.xml"], project);
  text = readFileSync(join(project, "run.jsonl"), "utf8");
});

test("`report` gives what the run gave", async () => {
  const stored = await judged(["report", "run.jsonl"], project);

  expect(live.findings).toHaveLength(2);
  expect([stored.exitCode, stored.stdout, stored.tests, stored.findings]).toEqual([
    1,
    live.stdout,
    live.tests,
    live.findings,
  ]);
});

test("a recording holds no key and no credential, and a large value once", () => {
  expect(live.tests.filter(({ tls }) => tls === "on")).not.toHaveLength(0);
  expect(text).not.toMatch(new RegExp(`PRIVATE KEY|${TOKEN}`));
  expect(text).toContain("<secret 1>");
  expect(text.split("z".repeat(50_000))).toHaveLength(2);
});

test("JUnit has a test case per run and a failure per failed run", () => {
  const xml = readFileSync(join(project, "out/junit.xml"), "utf8");

  expect(xml.match(/<testcase /g)).toHaveLength(live.tests.length);
  expect(xml.match(/<failure /g)).toHaveLength(live.totals.failed);
});

test.each([0.3, 0.7, 0.999])("a recording cut at %d of its length is reported as incomplete", async (share) => {
  const header = text.indexOf("\n") + 1;
  writeFiles(project, { "cut.jsonl": text.slice(0, header + (text.length - header) * share) });
  const report = await judged(["report", "cut.jsonl"], project);

  expect([report.exitCode, report.green]).toEqual([1, false]);
  expect(report.stdout).toContain("cut.jsonl is incomplete");
});

test.each([
  ["is not a recording", () => "name: suite\n"],
  ["upgrade rpc-parity", () => text.replace('"version":1', '"version":2')],
  ["bad.jsonl:3: the recording is damaged", () => text.split("\n").toSpliced(2, 0, "stray").join("\n")],
])("a file that cannot be read is refused: %s", async (message, content) => {
  writeFiles(project, { "bad.jsonl": content() });

  expect(await cli(["report", "bad.jsonl"], project)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
});

test("an output that cannot be written is refused before anything runs", async () => {
  const result = await cli([...PLANTED, "--junit", "suite.yaml/junit.xml"], project);

  expect(result).toMatchObject({ exitCode: 2, stdout: "", stderr: expect.stringContaining("cannot write this file") });
});

test("a recording and a waiver file of format 1 still open", async () => {
  const folder = join(packageRoot, "test", "fixtures", "format-1");
  const report = await judged(
    ["report", join(folder, "recording.jsonl"), "--waivers", join(folder, "waivers.yaml")],
    scratch(),
  );

  expect(report).toMatchObject({ exitCode: 0, findings: [{ path: "error.message", waived: true }] });
  expect(report.totals).toMatchObject({ passed: 5, "failed-as-expected": 1 });
});

describe("shards", () => {
  const files = [1, 2, 3, 4].map((index) => `shard-${index}.jsonl`);
  beforeAll(async () => {
    for (const [index, file] of files.entries())
      await cli([...PLANTED, "--shard", `${index + 1}/4`, "--record", file], project);
    await cli([...PLANTED, "--transport", "grpc-h2", "--shard", "4/4", "--record", "other.jsonl"], project);
  });

  test("four merged give the findings of one whole run", async () => {
    const merged = await judged(["report", ...files.toReversed()], project);

    expect([merged.exitCode, merged.tests, merged.findings]).toEqual([1, live.tests, live.findings]);
  });

  test.each([
    ["these are missing: 4", []],
    ["are both shard 1/4", ["shard-1.jsonl"]],
    ["a shard of another plan", ["other.jsonl"]],
    ["a whole run and not a shard", ["run.jsonl"]],
  ])("a wrong set is refused: %s", async (message, more) => {
    const result = await cli(["report", ...files.slice(0, 3), ...more], project);

    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  });
});
