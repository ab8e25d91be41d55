// Waivers of which a part can have no effect.
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { checkParity } from "../../runner/library/check-parity.js";
import { oneScenario, store } from "../subjects/service/project.js";
import { judged, scratch } from "../support/cli.js";
import { plantedProject, suiteOf } from "../support/programs.js";

const FILE = "rpc-parity.waivers.yaml";
const file = (waivers: object[]) => ({
  [FILE]: stringify(
    waivers.map((each) => ({ reason: "r", ...each })),
    { aliasDuplicateObjects: false },
  ),
});
const CODE = "calls[0].error.code";

test.concurrent("a service's waivers go stale, each with its cause", async () => {
  const unused = { case: "store/S/a", accept: { "calls[0].error.message": "x" } };
  const used = { case: "store/S/a", accept: { [CODE]: "ok" } };
  const table = [
    [{ ...unused, where: { server: "stroe" } }, /names the server "stroe".*Did you mean "store"/],
    [{ ...unused, where: { server: "store", transport: "grcp-h2" } }, /names the transport "grcp-h2"/],
    [{ ...unused, where: { server: "store", side: "go" } }, /names the side "go"/],
    [{ ...unused, where: { server: "store", codec: "json" } }, /names the codec "json"/],
    [{ ...unused, case: "stroe/S/a", where: { server: "store" } }, /^$/],
    [{ ...used, where: { transport: "grpc-h2" }, elsewhere: { "calls[0].eror.code": "x" } }, /pins nothing/],
    [{ ...used, where: { transport: "connect-h2" }, elsewhere: { [CODE]: "internal" } }, /neither expected nor found/],
  ] as const;
  const sound = [
    { ...used, where: { transport: "in-process" }, elsewhere: { [CODE]: "aborted" } },
    { ...unused, case: "**", where: { server: "connect-go" } },
  ];
  const folder = store(
    oneScenario({ call: "Tick", expect: { code: "aborted" } }),
    { transports: ["in-process", "connect-h2", "grpc-h2"] },
    file([...table.map(([waiver]) => waiver), ...sound]),
  );
  const { exitCode, totals, staleWaivers } = await judged(["run"], folder);
  expect(staleWaivers.map(({ flaw = "" }) => flaw)).toEqual(table.map(([, flaw]) => expect.stringMatching(flaw)));
  expect([exitCode, totals.failed]).toEqual([1, 0]);
});

test.concurrent("a slip in a program's name is stale, and a program that is left out is not", async () => {
  const waiver = (where) => ({ case: "Mine/a", where, accept: { "error.code": "aborted" } });
  const folder = plantedProject("none", suiteOf("failure", { a: {} }), {
    "rpc-parity.yaml": "{ servers: [reference], builtInSuites: false, suites: [suite.yaml] }",
    ...file(
      [
        { server: "plantde" },
        { server: "planted", codec: "jsno" },
        { server: "planted" },
        { server: "connect-go" },
        { client: "given-by-its-path" },
      ].map(waiver),
    ),
  });
  const { staleWaivers, stdout } = await judged(["run"], folder);
  expect(staleWaivers).toHaveLength(2);
  expect(stdout).toMatch(/names the server "plantde".*names the codec "jsno"/s);
});

test("the library finds a slip in a waiver of its own case, and leaves the file's others alone", async () => {
  const waiver = (name) => ({ case: name, where: { transport: "grcp-h2" }, accept: { result: 2 } });
  const waivers = join(scratch(file(["mine", "another test", "*"].map(waiver))), FILE);
  const { green, staleWaivers } = await checkParity("mine", { routes: () => {}, scenario: () => 1, waivers });
  expect(staleWaivers).toMatchObject([{ case: ["mine"], flaw: expect.stringContaining('Did you mean "grpc-h2"') }]);
  expect(green).toBe(false);
});
