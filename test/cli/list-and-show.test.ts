import { expect, test } from "vitest";
import { packageRoot } from "../../runner/input/package-root.js";
import { cli, judged, scratch } from "../support/cli.js";
import { fixtureCommand, suiteOf } from "../support/programs.js";

const cwd = scratch({
  "suite.yaml": suiteOf("failure", { "a/one": { level: "should", rule: "my rule" }, "a/two": {} }),
});

test.each([
  [["run"], ["--client", "connect-es", "--transport", "grpc-h2"], []],
  [[], ["--mode", "client", "--compat", "--run", "**/TLS:false/a/one"], ["--", ...fixtureCommand("planted", "client")]],
])("list names the runs that %j %j makes", async (command, selection, program) => {
  const flags = [...selection, "--test-file", "suite.yaml"];
  const [listed, made] = await Promise.all([
    cli(["list", ...flags], cwd),
    judged([...command, ...flags, ...program], cwd),
  ]);

  expect(listed.stdout.split("\n").sort()).toEqual(made.tests.map(({ name }) => name).sort());
});

test.each([[[]], [["--mode", "server"]]])("show %j gives what is sent and expected, and why", async (flags) => {
  const { stdout } = await cli(["show", "Mine/a/one", "--test-file", "suite.yaml", ...flags], cwd);

  expect(stdout).toMatch(/Level: should.*Rule: my rule.*Sent.*x-asked: q.*Expected at the client.*code: not_found/s);
});

test.each([
  ["Mine/a/*", "fits 2 cases"],
  ["Mine/a/onr", 'Did you mean "Mine/a/one"?'],
])("show %s is refused", async (name, message) => {
  const result = await cli(["show", name, "--test-file", "suite.yaml"], cwd);

  expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
});

test("a service's scenarios are listed and shown", async () => {
  const [name] = (await cli(["list", "--cases", "--run", "shop/**"], packageRoot)).stdout.split("\n");

  expect((await cli(["show", name], packageRoot)).stdout).toMatch(/^shop\/.*Scenario.*steps:.*in-process/s);
});
