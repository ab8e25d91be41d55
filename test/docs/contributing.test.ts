// The page says that a new subject needs no code for findings, waivers, filters, recordings or outputs.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { packageRoot } from "../../runner/input/package-root.js";
import { scratch } from "../support/cli.js";

test("its example subject gets them all from the session", async () => {
  const cwd = scratch({});
  const node = (...words) => execa(process.execPath, words, { cwd, reject: false, env: { GITHUB_ACTIONS: "" } });
  const example = join(packageRoot, "test/fixtures/subject/greeter.ts");
  const greeter = (...words) => node("--import", import.meta.resolve("tsx"), example, ...words);

  const red = await greeter("--record", "run.jsonl", "--junit", "run.xml");
  expect(red).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/FAIL parity: .* in Greeter\/Grace/) });
  expect(readFileSync(join(cwd, "run.xml"), "utf8")).toContain("hello grace");
  expect((await node(join(packageRoot, "dist/rpc-parity.js"), "report", "run.jsonl")).stdout).toBe(red.stdout);

  const [waiver] = /^- reason: .*\n(?: .*\n)+/m.exec(red.stdout);
  writeFileSync(join(cwd, "rpc-parity.waivers.yaml"), waiver.replace('""', "b lowers names"));
  expect((await greeter()).exitCode).toBe(0);
  expect((await greeter("--run", "Greeter/ada", "--run", "Greeter/Grace/b")).exitCode).toBe(0);
  expect((await greeter("--run", "Greeter/ada", "--run", "Greeter/typo")).exitCode).toBe(2);
});
