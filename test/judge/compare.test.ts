import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { cli, scratch, writeFiles } from "../support/cli.js";
import { fixtureCommand, manifest, suiteOf } from "../support/programs.js";

const cwd = scratch();

function record(file: string, name: string, fault: string, cases: Record<string, object>, transports: string) {
  writeFiles(cwd, {
    [`${file}/manifest.yaml`]: manifest(name, fixtureCommand("planted", "client", fault), { version: file }),
    [`${file}/suite.yaml`]: suiteOf("failure", cases),
  });
  const selection = ["--client", `./${file}`, "--test-file", `${file}/suite.yaml`, "--transport", transports];
  return cli(["run", ...selection, "--record", `${file}.jsonl`], cwd);
}

const compare = (before: string, after: string) => cli(["compare", `${before}.jsonl`, `${after}.jsonl`], cwd);

beforeAll(async () => {
  const lenient = { otherAllowedErrorCodes: ["internal"] };
  const both = "grpc-h2,grpc-web-h2";
  await Promise.all([
    record("base", "sdk", "none", { a: {}, b: {} }, both),
    record("again", "sdk", "none", { a: {}, b: {} }, both),
    record("broken", "fork", "message", { a: {}, b: {} }, both),
    record("lenient", "sdk", "none", { a: lenient, c: {} }, "grpc-web-h2"),
    record("drifted", "sdk", "code", { a: lenient }, "grpc-web-h2"),
  ]);
});

test("two recordings of one program show no change, whatever its version", async () => {
  expect(await compare("base", "again")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/4 runs compared: 0 changes.*\nNO CHANGE/),
  });
});

test("one cause in two cases is one change, also when the program was renamed", async () => {
  const { exitCode, stdout } = await compare("base", "broken");

  expect(stdout).toContain("The client fork is taken to stand for sdk.");
  expect(stdout).toMatch(
    /CHANGED error.message in Mine\/a\n +Where: grpc-web-h2 \(2 runs\)\n +Verdict: passed -> failed/,
  );
  expect(stdout).toMatch(/"no such thing" +\| "another text"/);
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining("1 change,")]);
});

test("a code that changes is shown although both pass", async () => {
  const { exitCode, stdout } = await compare("lenient", "drifted");

  expect(stdout).toMatch(/passed both times.*"not_found" +\| "internal"/s);
  expect(exitCode).toBe(1);
});

test("cases and runs that only one side has are named", async () => {
  const { exitCode, stdout } = await compare("base", "lenient");

  expect(stdout).toContain("GONE\n   Mine/b\n   1 run of other cases: grpc-h2\n\nNEW\n   Mine/c");
  expect(exitCode).toBe(1);
});

test("a recording that was cut short never passes for unchanged", async () => {
  writeFiles(cwd, { "cut.jsonl": readFileSync(join(cwd, "base.jsonl"), "utf8").slice(0, -10) });

  expect(await compare("base", "cut")).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("incomplete") });
});
