// The user's code runs in the command's process, and has no say in its exit code.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { packageRoot } from "../../../runner/input/package-root.js";
import { cli } from "../../support/cli.js";
import { oneScenario, store } from "./project.js";

const EXPLORE = ["explore", "--method", "Tick", "--cases", "1"];
const ROUTES = 'export { routes } from "./routes.mjs";';
const onCall = (code) =>
  `export const interceptors = [(next) => async (request) => { ${code}; return next(request); }];`;

function project(code, step = { call: "Tick" }, service = {}) {
  const config = { routes: "mine.mjs", transports: ["in-process", "connect-h1"], ...service };
  return store(oneScenario(step), config, { "mine.mjs": `${ROUTES}\n${code}` });
}

test.concurrent.each([
  ["run", "process.exit(0)", ["run"], {}],
  ["run", onCall("process.exit()"), ["run"], {}],
  ["run", 'import { exit } from "node:process"; exit(1)', ["run"], {}],
  ["explore", onCall("process.exit(0)"), EXPLORE, {}],
  ["list", "process.exit(0)", ["list"], { transportsModule: "mine.mjs" }],
])("%s says where the process was ended by %s", async (_, code, words, service) => {
  expect(await cli(words, project(code, undefined, service))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/there is no verdict: process.exit\(\d?\) was called at .*mine\.mjs:2:\d+/),
  });
});

test.concurrent("a module that waits for ever is named", async () => {
  expect(await cli(["run"], project("process.exitCode = 0; await new Promise(() => {})"))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("cannot use mine.mjs: it never finishes loading"),
  });
});

test.concurrent.each([
  "setInterval(() => { process.exitCode = 0; }, 1)",
  'process.on("exit", () => { process.exitCode = 0; })',
  'process.on("exit", () => process.exit(0))',
  'process.prependListener("beforeExit", () => process.exit(0))',
])("a red run stays red after %s", async (code) => {
  const cwd = project(code, { call: "Tick", expect: { code: "not_found" } });

  expect(await cli(["run"], cwd)).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("FAILED") });
});

test.concurrent("an exception that nothing expected does not pass for a finding", async () => {
  const cwd = project('setImmediate(() => { throw new Error("stray"); }); await new Promise(setImmediate)');

  expect(await cli(["run"], cwd)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/unexpected error:\nError: stray\n.*mine\.mjs:2/),
  });
});

test.concurrent("outputs stay where they were asked for when a module changes the working directory", async () => {
  const cwd = project('import { mkdirSync } from "node:fs"; mkdirSync("other"); process.chdir("other")');
  await cli(["run", "--junit", "j.xml", "--record", "r.jsonl"], cwd);

  expect(["j.xml", "r.jsonl"].map((name) => existsSync(join(cwd, name)))).toEqual([true, true]);
});

test.concurrent("under node:test, an exit during a check fails the test file", async () => {
  const library = pathToFileURL(join(packageRoot, "dist/library/parity.js"));
  const cwd = project(`import { test } from "node:test"; import { assertParity } from "${library}";
    test("a", () => assertParity("a", { routes() {}, scenario: () => process.exit(0) }));`);

  expect(await execa(process.execPath, ["--test", "mine.mjs"], { cwd, reject: false })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/there is no verdict: process.exit\(0\) was called at .*mine\.mjs:3/),
  });
});
