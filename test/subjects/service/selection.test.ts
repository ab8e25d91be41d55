import { expect, test } from "vitest";
import { cli, judged } from "../../support/cli.js";
import { store } from "./project.js";

const steps = [{ call: "Tick" }];
const folder = store(
  {
    scenarios: [
      { name: "a", steps },
      { name: "b", steps, only: { transports: ["own"], reason: "the proxy drops it" } },
    ],
  },
  { transportsModule: "own.mjs", transports: ["in-process", "grpc-h2", "own"] },
  {
    "own.mjs": `
      import { createRouterTransport } from "@connectrpc/connect";
      export const transports = { own: ({ routes }) => ({ transport: createRouterTransport(routes) }) };`,
    "more.yaml": "name: More\nscenarios: [{ name: c, steps: [{ call: Tick }] }]",
  },
);
const all = ["S/a/in-process", "S/a/grpc-h2", "S/a/own", "S/b/in-process", "S/b/grpc-h2", "S/b/own"];

test.concurrent.each([
  [[], all],
  [["--all"], all],
  [["--run", "store/S/a"], all.slice(0, 3)],
  [
    ["--skip", "**/grpc-h2", "--skip", "*/*/b"],
    ["S/a/in-process", "S/a/own"],
  ],
  [
    ["--transport", "own"],
    ["S/a/own", "S/b/own"],
  ],
  [["--test-file", "more.yaml", "--transport", "grpc-h2"], ["More/c/grpc-h2"]],
  [["--shard", "2/2"], all.slice(3)],
])("run %j", async (flags, names) => {
  const { exitCode, tests } = await judged(["run", ...flags], folder);
  expect(tests.map(({ name }) => name)).toEqual(names.map((name) => `store/${name}`));
  expect(exitCode).toBe(0);
});

test("the transports outside a limit are skipped with its reason", async () => {
  expect((await cli(["run"], folder)).stdout).toContain("2 runs: limited to own: the proxy drops it");
});

test.concurrent.each([
  [["--transport", "onw"], /no transport "onw".*own/],
  [["--run", "store/S/z"], /unmatched/],
  [["--server", "connect-es", "--run", "store/**"], /unmatched/],
  [["--server", "connect-es", "--test-file", "more.yaml"], /leave out --client and --server/],
])("run %j is refused", async (flags, message) => {
  const { exitCode, stderr } = await cli(["run", ...flags], folder);
  expect(stderr).toMatch(message);
  expect(exitCode).toBe(2);
});

test("a side with a toolchain runs under --all, and a missing one fails under --require-all", async () => {
  const command = ["${node}", "-p", "JSON.stringify([process.env.WHO.length > 0, process.argv[1]])"];
  const side = (toolchain) => ({ command, env: { WHO: "${side}" }, toolchain });
  const sides = {
    plain: side([]),
    present: side([{ name: "node", commands: [process.execPath], install: "-" }]),
    absent: side([{ name: "no-such-tool", install: "from its maker" }]),
  };
  const scenarios = [{ name: "a", steps: [...steps, { runSide: ["x"], state: "output" }] }];
  const project = store({ sides, scenarios }, { transports: ["in-process"] });
  const [plain, every, required] = await Promise.all(
    [[], ["--all"], ["--all", "--require-all"]].map((flags) => judged(["run", ...flags], project)),
  );
  expect(plain.tests.map(({ outcome }) => outcome)).toEqual(["passed", "not-run", "not-run"]);
  expect(every.tests.map(({ outcome }) => outcome)).toEqual(["passed", "passed", "not-run"]);
  expect(every.stdout).toContain("absent needs no-such-tool, which was not found. Install it (from its maker)");
  expect([plain, every, required].map(({ exitCode }) => exitCode)).toEqual([0, 0, 1]);
});
