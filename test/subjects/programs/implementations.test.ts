import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, cli, judged, scratch, writeFiles } from "../../support/cli.js";
import { manifest, suiteOf } from "../../support/programs.js";

const SERVE = ["${node}", CLI, "reference-server"];
const RUN = ["run", "--transport", "grpc-h2"];

function project(more: object, files: Record<string, string> = {}) {
  return scratch({
    "rpc-parity.yaml": "servers: [mine]\nbuiltInSuites: false\nsuites: [suites]\n",
    "suites/one.yaml": suiteOf("failure", { a: {} }),
    "server-under-test/mine/manifest.yaml": manifest("mine", SERVE, more),
    ...files,
  });
}

test("a missing toolchain is a skip that says what to install, unless the implementation is required", async () => {
  const folder = project({ toolchain: [{ name: "no-such-compiler", install: "from its makers" }] });
  const skipped = await judged(RUN, folder);

  expect(skipped.exitCode).toBe(0);
  expect(skipped.tests[0]).toMatchObject({ outcome: "not-run", reason: expect.stringContaining("from its makers") });
  expect((await cli([...RUN, "--require-all"], folder)).exitCode).toBe(1);
  expect((await cli([...RUN, "--server", "mine"], folder)).exitCode).toBe(1);
  const found = await judged([...RUN, "--require-all"], folder, { RPC_PARITY_NO_SUCH_COMPILER: process.execPath });
  expect(found.totals).toMatchObject({ passed: 2, skipped: 0 });
});

test("a case that a program cannot set up is skipped with the manifest's reason", async () => {
  const report = await judged(RUN, project({ cannotRun: [{ case: "**/a", reason: "it has no such switch" }] }));

  expect(report.exitCode).toBe(0);
  expect(report.tests.find(({ server }) => server === "mine")).toMatchObject({
    outcome: "not-run",
    reason: "server mine: it has no such switch",
  });
});

test("a build happens once for each content of its inputs, and a failed one is an error", async () => {
  const log = join(scratch(), "builds");
  const script = "server-under-test/mine/build.cjs";
  const source = `require("fs").appendFileSync(${JSON.stringify(log)}, "x");`;
  const folder = project({ build: { steps: [["${node}", "build.cjs"]] } }, { [script]: source });
  const env = { RPC_PARITY_CACHE: scratch() };

  for (const text of [source, source, `${source} // edited`]) {
    writeFiles(folder, { [script]: text });
    expect((await cli(RUN, folder, env)).exitCode).toBe(0);
  }
  expect(readFileSync(log, "utf8")).toBe("xx");

  writeFiles(folder, { [script]: 'console.log("syntax error on line 3"); process.exit(7);' });
  const { exitCode, stdout } = await cli(RUN, folder, env);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/ERROR the build of server mine failed: .* exited with code 7.*syntax error on line 3/s);
});

test("--matrix sets every client against every server", async () => {
  const config = "clients: [connect-es, grpc-js]\nservers: [mine]\nbuiltInSuites: false\nsuites: [suites]\n";
  const report = await judged([...RUN, "--matrix"], project({}, { "rpc-parity.yaml": config }));

  expect(report.tests.map(({ client, server }) => `${client} ${server}`).sort()).toEqual(
    ["connect-es", "grpc-js", "reference"].flatMap((client) => [`${client} mine`, `${client} reference`]),
  );
});

test.each([
  [/no client named "conect-es".*Did you mean "connect-es"/, ["--client", "conect-es"], {}],
  [/no transport "grpc_h2".*Did you mean "grpc-h2"/, ["--transport", "grpc_h2"], {}],
  [/run patterns: unmatched/, ["--run", "Nothing/**"], {}],
  [/rpc-parity.yaml:2:1: unknown key "suits".*"suites"/, [], { "rpc-parity.yaml": "servers: [mine]\nsuits: []" }],
  [/rpc-parity.yaml:2:5: there is no server named "mien"/, [], { "rpc-parity.yaml": "servers:\n  - mien" }],
  [
    /manifest.yaml:2:1: .*unknown variable \$\{nod\}.*"node"/,
    [],
    { "server-under-test/mine/manifest.yaml": 'name: mine\ncommand: ["${nod}"]' },
  ],
])("a wrong command or config exits 2: %s", async (message, flags, files) => {
  expect(await cli(["run", ...flags], project({}, files))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(message),
  });
});
