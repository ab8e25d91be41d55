// An output destroys nothing, and one that cannot be written is exit 2.
import { existsSync, linkSync, lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { commandLine, peerCommandLine } from "../../runner/cli/command-line.js";
import { packageRoot } from "../../runner/input/package-root.js";
import { oneScenario, store } from "../subjects/service/project.js";
import { CLI, cli, scratch } from "../support/cli.js";
import { manifest, suiteOf } from "../support/programs.js";

const RECORDING = join(packageRoot, "test/fixtures/format-1/recording.jsonl");
const GREEN_REPORT = ["report", RECORDING, "--waivers", join(packageRoot, "test/fixtures/format-1/waivers.yaml")];
const TICK = oneScenario({ call: "Tick" });
const read = (cwd, name) => readFileSync(join(cwd, name), "latin1");

/** `"$@"` in the script is the command. */
const inShell = (script, words, cwd = scratch()) =>
  execa("bash", ["-c", script, "bash", process.execPath, CLI, ...words], {
    cwd,
    env: { GITHUB_ACTIONS: undefined },
    reject: false,
  });

async function expectKept(cwd, name, words, exitCode = 2) {
  const [before, names] = [read(cwd, name), readdirSync(cwd)];
  const result = await cli(words, cwd);

  expect(result).toMatchObject({ exitCode, stderr: expect.stringContaining("is an input of the command") });
  expect([read(cwd, name), readdirSync(cwd)]).toEqual([before, names]);
}

describe.concurrent("an output is refused if it is", () => {
  const project = () =>
    store(
      TICK,
      { routes: "outer.mts", transports: ["in-process", "connect-h1"] },
      {
        "outer.mts": 'export { routes } from "./routes.mjs";',
        "patterns.txt": "**",
      },
    );

  test.each([
    ["a listed suite", "suite.yaml", ["--report-json"]],
    ["a listed suite that the flags leave out", "suite.yaml", ["--client", "connect-es", "--junit"]],
    ["the schema", "store.binpb", ["--record"]],
    ["the routes module", "outer.mts", ["--html"]],
    ["a module that the routes import", "routes.mjs", ["--markdown"]],
    ["a file of patterns", "patterns.txt", ["--run", "@patterns.txt", "--junit"]],
  ])("%s", (_, name, flags) => expectKept(project(), name, ["run", ...flags, name]));

  test("a module that TypeScript compiled to CommonJS requires", () => {
    const files = { "outer.cts": 'import "./helper.cjs"; export const routes = () => {};', "helper.cjs": "// mine" };
    return expectKept(store(TICK, { routes: "outer.cts" }, files), "helper.cjs", ["run", "--junit", "helper.cjs"]);
  });

  test("the routes module of an exploration", () =>
    expectKept(project(), "outer.mts", ["explore", "--method", "Tick", "--cases", "1", "--html", "outer.mts"]));

  test("a .proto file in the schema's folder", () =>
    expectKept(store(TICK, { schema: "." }), "store.proto", ["run", "--junit", "store.proto"]));

  test("a module that a handler imports after the recording has begun", () => {
    const routes = `import { routes as inner } from "./routes.mjs";
      let opened = 0;
      export const routes = inner;
      export const interceptors = [(next) => async (request) => {
        if (++opened === 2) await import("./late.mjs");
        return next(request);
      }];`;
    const cwd = store(TICK, { routes: "outer.mjs" }, { "outer.mjs": routes, "late.mjs": "// mine" });
    return expectKept(cwd, "late.mjs", ["run", "--record", "late.mjs"]);
  });

  test.each(["suites/deep/a.yaml", "mine/manifest.yaml", "mine/waivers.yaml", "mine/main.mjs"])("%s", (name) => {
    const cwd = scratch({
      "rpc-parity.yaml": "{ clients: [mine], suites: [suites], builtInSuites: false }",
      "suites/deep/a.yaml": suiteOf("failure", { a: {} }),
      "mine/manifest.yaml": manifest("mine", ["${node}", "main.mjs"]),
      "mine/waivers.yaml": "[]",
      "mine/main.mjs": "// mine",
    });
    return expectKept(cwd, name, ["run", "--report-json", name]);
  });

  test.each([symlinkSync, linkSync])("a link to a recording (%#)", (link) => {
    const cwd = scratch({ "r.jsonl": readFileSync(RECORDING, "utf8") });
    link(join(cwd, "r.jsonl"), join(cwd, "other"));
    return expectKept(cwd, "r.jsonl", ["report", "r.jsonl", "--html", "other"]);
  });

  test.each([
    ["a certificate", "a.pem", ["--cert", "a.pem", "--key", "a.pem", "--junit", "a.pem"]],
    ["the list of flaky runs", "list", ["--known-flaky", "@list", "--update-known-failing", "list"]],
  ])("%s in the --mode form", (_, name, flags) => {
    const cwd = scratch({ "a.pem": "-----BEGIN X", list: "Basic/**" });
    return expectKept(cwd, name, ["--mode", "client", "--run", "Basic/**", ...flags, "--", "true"], 1);
  });

  test("another output, by way of a link to a file that is not there yet", async () => {
    const cwd = scratch();
    symlinkSync("a", join(cwd, "b"));

    expect(await cli([...GREEN_REPORT, "--html", "a", "--junit", "b"], cwd)).toMatchObject({ exitCode: 2 });
    expect(lstatSync(join(cwd, "b")).isSymbolicLink()).toBe(true);
  });
});

describe.runIf(process.platform === "linux").concurrent("streams", () => {
  // Each redirection is the shell's, and the only paths that the command gets lead to the scratch folder's log.
  test.each([
    ["/dev/fd/1", ">> ci.log"],
    ["ci.log", ">> ci.log"],
    ["/dev/fd/2", ">> ci.log 2>&1"],
    ["/dev/fd/3", ">> ci.log 3>> ci.log"],
  ])("--markdown %s %s adds to the log, in order", async (path, redirection) => {
    const cwd = scratch({ "ci.log": "before\n" });
    await inShell(`{ "$@"; echo "after $?"; } ${redirection}`, [...GREEN_REPORT, "--markdown", path], cwd);

    expect(read(cwd, "ci.log")).toMatch(/^before\nTransport.*\nPASSED[^\n]*\n# rpc-parity: passed.*\nafter 0\n$/s);
  });

  test("a descriptor of its own is added to", async () => {
    const cwd = scratch({ "ci.log": "before\n" });
    await inShell('"$@" 3>> ci.log', [...GREEN_REPORT, "--markdown", "/dev/fd/3"], cwd);

    expect(read(cwd, "ci.log")).toMatch(/^before\n# rpc-parity: passed/);
  });

  test("a recording does not take the log's place", async () => {
    const cwd = store(TICK, {}, { "ci.log": "before\n" });
    const { exitCode } = await inShell('"$@" >> ci.log', ["run", "--record", "/dev/fd/1"], cwd);

    expect([exitCode, read(cwd, "ci.log")]).toEqual([2, "before\n"]);
  });

  const FULL = "cannot write to stdout: no space left on device";

  test.each([
    [["list", "--run", "Basic/unary/success"]],
    [["show", "Basic/unary/success"]],
    [["compare", RECORDING, RECORDING]],
    [["init"]],
    [["--help"]],
  ])("%j on a full disk", async (words) => {
    const { exitCode, stderr } = await inShell('"$@" > /dev/full', words);

    expect([exitCode, stderr.split("\n").at(-1)]).toEqual([2, FULL]);
  });

  test("a run whose stdout is full still writes its files", async () => {
    const cwd = store(TICK);
    const { exitCode, stderr } = await inShell('"$@" > /dev/full', ["run", "--junit", "j.xml"], cwd);

    expect([exitCode, stderr.split("\n").at(-1), existsSync(join(cwd, "j.xml"))]).toEqual([2, FULL, true]);
  });

  test("a disk that has room for only a part", async () => {
    expect(await inShell('ulimit -f 1; "$@" > out', ["list", "--cases"])).toMatchObject({ exitCode: 2 });
  });

  test.each([[[]], [["--markdown", "/dev/fd/1"]]])("a closed pipe, with %j", async (flags) => {
    // The reader has ended before the command starts.
    const { exitCode, stderr } = await inShell('exec > >(true); wait $!; "$@"', [...GREEN_REPORT, ...flags]);

    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/^.*cannot write.*: broken pipe$/)]);
  });
});

test.concurrent.each([[["run"]], [["run", "--record", "r.jsonl"]], [["explore", "--method", "Tick", "--cases", "1"]]])(
  "%j with no TMPDIR",
  async (words) => {
    const cwd = store(TICK);
    const missing = join(cwd, "missing");

    expect(await cli(words, cwd, { TMPDIR: missing, TEMP: missing })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/^.*missing: cannot make a temporary folder: no such file.*$/),
    });
  },
);

describe.concurrent("a flag whose value was forgotten", () => {
  test.each([[[...GREEN_REPORT, "--html", "--strict"]], [["--mode", "client", "--junit", "--", "true"]]])(
    "is refused: %j",
    async (words) => {
      const cwd = scratch();

      expect(await cli(words, cwd)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("has no value") });
      expect(readdirSync(cwd)).toEqual([]);
    },
  );

  test("is refused for every flag of every command", () => {
    for (const command of [...commandLine([]).commands, peerCommandLine([])]) {
      command.configureOutput({ writeErr() {} });
      for (const { long } of command.options.filter(({ required }) => required)) {
        expect(() => command.parseOptions([long, "--strict"]), long).toThrow("has no value");
      }
    }
  });

  test("is not what a value after = or a program's own flag is", () => {
    const command = peerCommandLine([]);
    const { operands } = command.parseOptions(["--html=--strict", "--conf", "-a.yaml", "--", "x", "--html", "-v"]);

    expect([command.opts().html, command.opts().conf, operands]).toEqual([
      "--strict",
      "-a.yaml",
      ["x", "--html", "-v"],
    ]);
  });
});
