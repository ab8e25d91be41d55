// All that a user wrote or selected is judged, skipped with a reason, or refused.
import { describe, expect, test } from "vitest";
import { store } from "../subjects/service/project.js";
import { cli, judged, scratch, writeFiles } from "../support/cli.js";
import { fixtureCommand, suiteOf } from "../support/programs.js";

const project = (config: object, cases: Record<string, object> = { a: {} }, files = {}) =>
  scratch({
    "rpc-parity.yaml": JSON.stringify({
      servers: ["reference"],
      builtInSuites: false,
      suites: ["suite.yaml"],
      ...config,
    }),
    "suite.yaml": suiteOf("failure", cases),
    ...files,
  });
const other = (more: object) =>
  JSON.stringify({ ...JSON.parse(suiteOf("failure", { b: {} })), name: "Other", ...more });

describe.concurrent("a case with no run", () => {
  test.each([
    [{}, { compressions: ["br"] }, [], "it needs br, which the config's `compressions` leaves out"],
    [{ codecs: ["proto"] }, { codecs: ["json"] }, [], "it needs json, which the config's `codecs` leaves out"],
    [{}, { protocols: ["grpc"] }, ["--transport", "connect-h1"], "it needs grpc-h2, which --transport leaves out"],
    [{}, { protocols: ["connect"] }, ["--client", "grpc-js"], "client grpc-js does not support connect"],
    [{}, { protocols: ["grpc"], httpVersions: [1] }, [], "allows grpc with HTTP/1.1"],
  ])("is listed with its reason: %j %j %j", async (config, keys, flags, reason) => {
    const { stdout } = await cli(["list", ...flags], project(config, { a: {}, b: keys }));
    expect(stdout.split("\n").filter((line) => line.startsWith("Mine/b/"))).toEqual([expect.stringContaining(reason)]);
  });

  test("is listed if it is built in", async () => {
    const { stdout } = await cli(["list", "--client", "grpc-js"]);
    expect(stdout).toContain("/Client:grpc-js/Server:reference/none\tskipped: client grpc-js does not support connect");
  });

  test("is skipped, and fails the run only if --run names it", async () => {
    const folder = project({}, { a: {}, b: { compressions: ["br"] }, c: {} });
    const [plain, named] = await Promise.all([
      judged(["run", "--skip", "Mine/c"], folder),
      judged(["run", "--run", "Mine/a", "--run", "Mine/b"], folder),
    ]);
    expect(plain).toMatchObject({ exitCode: 0, totals: { passed: 5, skipped: 1 }, leftOut: 5 });
    expect(plain.stdout).toContain("5 more runs: left out by --run or --skip");
    expect(named).toMatchObject({ exitCode: 1, problems: [{ message: expect.stringMatching(/^"Mine\/b" is named/) }] });
  });

  test("is told of in the --mode form, whose counts and exit code stay", async () => {
    const folder = project({}, { a: { protocols: ["grpc"] }, b: { compressions: ["br"] } });
    const words = [
      "--mode",
      "server",
      "--test-file",
      "suite.yaml",
      "--skip",
      "**/TLS:true/**",
      "--skip",
      "**/(grpc client impl)/**",
    ];
    const { exitCode, stdout } = await cli([...words, "--", ...fixtureCommand("planted", "server", "none")], folder);
    expect(stdout).toContain("SKIPPED: Mine/b: the program does not support br");
    expect(stdout).toContain("Total cases: 4\n4 passed, 0 failed");
    expect(exitCode).toBe(0);
  });
});

describe.concurrent("what has no run at all", () => {
  const connectOnly = { transports: ["connect-h1"] };
  test.each([
    [
      {},
      ["--client", "reference", "--client", "grpc-js", "--transport", "connect-h1"],
      /^client grpc-js is named.* meet on grpc-h2, which --transport/,
    ],
    [
      { clients: ["reference", "grpc-js"], ...connectOnly },
      [],
      /^client grpc-js is in the config.*`transports` leaves out/,
    ],
    [{ suites: ["suite.yaml", "br.yaml"] }, [], /^br.yaml is in the config, and has no run: it needs br/],
    [{}, ["--test-file", "suite.yaml", "--test-file", "br.yaml"], /^br.yaml is named on the command line/],
  ])("fails the run: %j %j", async (config, flags, message) => {
    const folder = project(config, { a: {} }, { "br.yaml": other({ relevantCompressions: ["br"] }) });
    const report = await judged(["run", ...flags], folder);
    expect(report.problems[0]?.message).toMatch(message);
    expect(report.exitCode).toBe(1);
  });

  test("a service fails the run under the config's transports, and is skipped under --transport", async () => {
    const folder = store({ scenarios: [{ name: "a", steps: [{ call: "Tick" }] }] });
    const service = (transports) => ({ schema: "store.binpb", routes: "routes.mjs", suites: "suite.yaml", transports });
    const services = { store: service(["in-process"]), far: service(["grpc-h2"]) };
    writeFiles(folder, { "rpc-parity.yaml": JSON.stringify({ services, transports: ["in-process"] }) });
    const [written, narrowed] = await Promise.all([
      judged(["run"], folder),
      judged(["run", "--transport", "in-process"], folder),
    ]);
    expect(written.problems[0]?.message).toContain("service far runs on grpc-h2, which the config's `transports`");
    expect(narrowed.tests[1]).toMatchObject({ name: "far/S/a/none", outcome: "not-run" });
    expect([written.exitCode, narrowed.exitCode]).toEqual([1, 0]);
  });

  test("a scenario that expects nothing is not passed on one run", async () => {
    const open = { name: "open", steps: [{ call: "Tick", expect: { code: "any" } }] };
    const only = { transports: ["in-process"], reason: "r" };
    const scenarios = [{ name: "a", steps: [{ call: "Tick" }] }, open];
    const [written, narrowed] = await Promise.all([
      judged(["run"], store({ scenarios, only })),
      judged(["run", "--transport", "in-process"], store({ scenarios })),
    ]);
    expect(written.problems[0]?.message).toMatch(/^store\/S\/open expects nothing, and has no second run/);
    expect(narrowed.tests.map(({ outcome }) => outcome)).toEqual(["passed", "not-run"]);
    expect([written.exitCode, narrowed.exitCode]).toEqual([1, 0]);
  });

  test("`explore` refuses a service on one transport", async () => {
    const words = ["explore", "--method", "Tick", "--transport", "in-process", "--cases", "1"];
    const { exitCode, stderr } = await cli(words, store(""));
    expect(stderr).toContain("only in-process is left for Tick");
    expect(exitCode).toBe(2);
  });

  test("`explore` does not pass programs on a case that nothing judged", async () => {
    const words = ["explore", "--client", "reference", "--transport", "grpc-h2", "--cases", "1", "--seed", "22"];
    const { exitCode, stdout } = await cli(words);
    expect(stdout).toContain("1 more case had no expectation");
    expect(exitCode).toBe(1);
  });
});

describe.concurrent("what would have no effect is refused", () => {
  test.each([
    [
      {},
      { level: "parity", expectedResponse: {} },
      /suite.yaml:\d+:\d+: expectedResponse has no effect at level parity/,
    ],
    [{}, { level: "parity", expectedJournal: { cancelled: true } }, /expectedJournal has no effect at level parity/],
    [{}, { expectedResponse: {}, errorMessageHolds: "x" }, /errorMessageHolds has no effect/],
    [{}, { repeatResponses: 2 }, /repeatResponses has no effect/],
    [{}, { codec: "json" }, /codec has no effect.*use codecs/],
    [{ normalisers: [{ mask: "id", reason: "r" }] }, {}, /rpc-parity.yaml:1:\d+: `mask` applies only to a service/],
    [{ servers: [] }, {}, /no client or server to run `suites` on/],
    [{ suites: [] }, {}, /need `suites`/],
  ])("%j %j", async (config, keys, message) => {
    const { exitCode, stderr } = await cli(["list"], project(config, { a: keys }));
    expect(stderr).toMatch(message);
    expect(exitCode).toBe(2);
  });
});

test("the config's normalisers of headers and text reach scripted calls", async () => {
  const normalisers = [{ header: "x-after", reason: "r" }];
  const report = await judged(["run"], project({ normalisers }));
  expect(report.notCompared.normalisers).toEqual(normalisers);
});
