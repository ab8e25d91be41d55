// What a repeat, a warning or a waiver may excuse, and what it may not.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, judged, scratch, writeFiles } from "../support/cli.js";
import { PLANTED, plantedProject, suiteOf } from "../support/programs.js";

const TIMED = suiteOf("stream", { near: { timeoutMs: 9000 }, far: { timeoutMs: 3_600_000 }, none: {} });
const ON_GRPC = [...PLANTED, "--transport", "grpc-h2"];
const outcomes = ({ tests }) => tests.map(({ outcome }) => outcome);

function pasteWaivers(folder, { findings }) {
  const entries = findings.map(({ suggestedWaiver }) => suggestedWaiver).join("\n");
  writeFiles(folder, { "rpc-parity.waivers.yaml": entries.replaceAll('reason: ""', "reason: known") });
}

test("a message that one attempt loses is a failure, with a deadline or without", async () => {
  expect(outcomes(await judged(ON_GRPC, plantedProject("first-loses", TIMED)))).toEqual(["failed", "failed", "failed"]);
});

test("a near deadline that one attempt misses is excused, and every report says so", async () => {
  const folder = plantedProject("first-is-late", TIMED);
  const report = await judged([...ON_GRPC, "--junit", "r.xml", "--markdown", "r.md"], folder);

  expect(outcomes(report)).toEqual(["passed", "failed", "failed"]);
  expect(report.excused).toMatchObject([{ run: expect.stringContaining("Mine/near") }]);
  expect(report.stdout).toContain("1 run excused as late");
  for (const text of [report.stdout, ...["r.xml", "r.md"].map((name) => readFileSync(join(folder, name), "utf8"))]) {
    expect(text).toMatch(/Excused as late[\s\S]*error.code was .*deadline\\?_exceeded/);
  }
});

test("a cancel that misses the handler on one transport fails, though the rule is a `should`", async () => {
  const cancelled = {
    streamType: "server_stream",
    requestMessages: [{ responseDefinition: { responseData: [{ text: "a" }, { text: "b" }], responseDelayMs: 400 } }],
    cancel: { afterNumResponses: 1 },
    level: "parity",
    expectedJournal: { level: "should", cancelled: true },
  };
  const folder = plantedProject("journal-uncancelled", suiteOf("stream", { cancelled }));
  const report = await judged([...PLANTED, "--transport", "connect-h2,grpc-web-h2"], folder);

  expect(report).toMatchObject({
    exitCode: 1,
    findings: [{ kind: "parity", level: "must", path: "journal.cancelled", oddOneOut: "grpc-web-h2" }],
  });
  pasteWaivers(folder, report);
  expect((await cli([...PLANTED, "--transport", "connect-h2,grpc-web-h2"], folder)).exitCode).toBe(0);
});

test("a waiver for one complaint does not hide another of the same check", async () => {
  const responseDefinition = { responseHeaders: { "a-bin": "!", "b-bin": "?" }, responseData: { text: "x" } };
  const folder = scratch({
    "suite.yaml": suiteOf("failure", { a: { requestMessages: [{ responseDefinition }] } }),
    "one.yaml": "- { reason: known, case: Mine/a, accept: { wire.binary-base64: { matches: a-bin } } }",
  });
  const run = ["run", "--server", "connect-es", "--transport", "grpc-h2", "--test-file", "suite.yaml"];

  expect(await judged([...run, "--waivers", "one.yaml"], folder)).toMatchObject({
    exitCode: 1,
    findings: [{ waived: false, differences: [{ value: expect.stringContaining("b-bin") }] }, { waived: true }],
  });
  pasteWaivers(folder, await judged(run, folder));
  expect((await cli(run, folder)).exitCode).toBe(0);
});
