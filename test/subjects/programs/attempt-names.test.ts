import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { CallPlan } from "../../../runner/plan/runs/planned-call.js";
import type { RunRecord } from "../../../runner/recording/records.js";
import { AttemptNames } from "../../../runner/subjects/programs/calls/attempt-names.js";
import { attemptHeaderValue } from "../../../runner/subjects/programs/processes/requests.js";
import { SYMBOLS_BY_BITS } from "../../../runner/wire/hpack.js";
import { judged, scratch } from "../../support/cli.js";
import { fixtureCommand, manifest, suiteOf } from "../../support/programs.js";

test("a fault that depends on the size of the reply shows in every repeat", async () => {
  const log = join(scratch(), "calls.jsonl");
  // A deadline that passes is put down to load if the repeat meets it.
  const timed = { timeoutMs: 10_000 };
  const folder = scratch({
    "client-under-test/sized/manifest.yaml": manifest("sized", fixtureCommand("one-size", log), { concurrent: true }),
    "suite.yaml": suiteOf("stream", { timed }),
  });
  const sides = ["--client", "sized", "--server", "reference", "--transport", "grpc-h2"];
  const { exitCode } = await judged(["run", ...sides, "--test-file", "suite.yaml"], folder);

  const calls = readFileSync(log, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(exitCode).toBe(1);
  expect(calls.length).toBeGreaterThan(2);
  expect(calls[0].name).toMatch(/^Mine\/timed\/.*identity$/);
  expect(new Set(calls.map(({ name }) => name)).size).toBe(calls.length);
  expect(new Set(calls.map(({ size }) => size)).size).toBe(1);
});

function attemptsOf(runNames: string[], count: number) {
  const runs = runNames.map((name) => ({ name }) as RunRecord);
  const plan = { calls: new Map(runs.map((run) => [run, {}])) } as CallPlan;
  const names = new AttemptNames(() => plan);
  return runs.map((run) => Array.from({ length: count }, () => names.next(run)));
}

function sizesOf(name: string) {
  const header = attemptHeaderValue(name);
  const bitsOf = (symbol: string) =>
    Number(Object.entries(SYMBOLS_BY_BITS).find(([, all]) => all.includes(symbol))?.[0]);
  return [Buffer.byteLength(name), header.length, [...header].reduce((sum, symbol) => sum + bitsOf(symbol), 0)].join();
}

test("attempts have names of one size, which no other attempt has, even among runs that are named alike", () => {
  const runNames = ["Basic/unary", "Casic/unary", "Dasic/unary", " é😀/X9 case ", "0/a/TLS:false"];
  const attempts = attemptsOf(runNames, 1200);

  expect(attempts.map(([first]) => first)).toEqual(runNames);
  expect(new Set(attempts.flat()).size).toBe(attempts.flat().length);
  for (const names of attempts) expect(new Set(names.map(sizesOf)).size).toBe(1);
});

test("attempts are told apart when their name has no letter to change", () => {
  expect(new Set(attemptsOf(["日本/語"], 3).flat()).size).toBe(3);
});
