import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { packageRoot } from "../../runner/input/package-root.js";
import { cli, scratch, writeFiles } from "../support/cli.js";
import { fixtureCommand, plantedProject, suiteOf } from "../support/programs.js";
import { workflowCommands } from "./readers.js";

const SUITE = suiteOf("failure", { one: {}, two: {} });
const FEATURES = "features: { versions: [HTTP_VERSION_2], protocols: [PROTOCOL_GRPC_WEB], supportsTls: false }";
const MODE = ["--mode", "client", "--conf", "features.yaml", "--test-file", "suite.yaml"];
const RUN = ["run", "--client", "planted", "--transport", "grpc-web-h2", "--test-file", "suite.yaml"];

test("the --mode form keeps its output and closing lines, and adds to the job summary", async () => {
  const folder = scratch({ "suite.yaml": SUITE, "features.yaml": FEATURES, "summary.md": "earlier" });
  const words = ["--compat", ...MODE, "--", ...fixtureCommand("planted", "client", "code")];
  const github = { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: folder, GITHUB_STEP_SUMMARY: "summary.md" };
  const [outside, inside] = await Promise.all([cli(words, folder), cli(words, folder, github)]);
  expect(inside.stdout).toBe(outside.stdout);
  expect(inside.stdout).toMatch(/Total cases: \d+\n0 passed, \d+ failed$/);
  expect(workflowCommands(outside.stderr)).toEqual([]);
  expect(workflowCommands(inside.stderr)).toMatchObject([{ name: "error", file: "suite.yaml", line: "4" }]);
  const summary = readFileSync(join(folder, "summary.md"), "utf8");
  expect(summary).toMatch(/^earlier\n# rpc-parity: failed/);
  expect(summary.match(/^\| (client|server) \S+/gm)).toEqual(["| client under-test"]);
});

test("a summary that cannot be written is a warning, and a green run has no annotation", async () => {
  const github = { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: "no/such/folder" };
  const { exitCode, stderr } = await cli(RUN, plantedProject("none", SUITE), github);
  expect([exitCode, workflowCommands(stderr)]).toEqual([0, []]);
  expect(stderr).toContain("warning: the job summary was not written");
});

describe.skipIf(process.platform === "win32")("the action's script", () => {
  const [step] = parse(readFileSync(join(packageRoot, "action.yml"), "utf8")).runs.steps;

  function project(installed = true) {
    const folder = plantedProject("code", SUITE, { "features.yaml": FEATURES });
    mkdirSync(join(folder, "node_modules"));
    if (installed) symlinkSync(packageRoot, join(folder, "node_modules", "rpc-parity"));
    return folder;
  }

  async function act(cwd: string, words: string, recordings = "", temp = scratch()) {
    const output = join(scratch({ output: "" }), "output");
    const env = { PARITY_ARGUMENTS: words, PARITY_RECORDINGS: recordings, RUNNER_TEMP: temp, GITHUB_OUTPUT: output };
    const { exitCode, stdout, stderr } = await execa(
      "bash",
      ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run],
      {
        cwd,
        env: { ...env, GITHUB_ACTIONS: undefined, NODE_PATH: undefined },
        reject: false,
      },
    );
    return { exitCode, stdout, stderr, folder: readFileSync(output, "utf8").trim().replace("folder=", "") };
  }

  test("has no input pasted into it", () => {
    expect(step.run).not.toContain("${{");
  });

  test("runs shards and merges them", async () => {
    const [cwd, temp] = [project(), scratch()];
    await Promise.all([1, 2].map((index) => act(cwd, `${RUN.join(" ")}\n--shard ${index}/2`, "", temp)));
    const { exitCode, folder } = await act(cwd, "report", temp);
    expect(exitCode).toBe(1);
    expect(JSON.parse(readFileSync(join(folder, "report.json"), "utf8")).findings[0].cases).toEqual([
      "Mine/one",
      "Mine/two",
    ]);
    expect(readFileSync(join(folder, "report.html"), "utf8")).toContain("rpc-parity: failed");
  });

  test("passes words on unexpanded, and keeps its own flags from the program under test", async () => {
    const cwd = project();
    writeFiles(cwd, { "echo.cjs": 'require("fs").writeFileSync("words.json", JSON.stringify(process.argv.slice(2)))' });
    const { folder } = await act(cwd, `${MODE.join(" ")} -- node echo.cjs "$(touch a)" 'b c' ; \`id\` * $HOME`);
    expect(JSON.parse(readFileSync(join(cwd, "words.json"), "utf8"))).toEqual([
      "$(touch a)",
      "b c",
      ";",
      "`id`",
      "*",
      "$HOME",
    ]);
    expect(existsSync(join(folder, "recording.jsonl"))).toBe(true);
  });

  test("refuses an open quote, and installs nothing where the package is missing", async () => {
    expect(await act(project(), "run --run 'open")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("quote"),
    });
    expect(await act(project(false), "run")).toMatchObject({
      exitCode: 2,
      stdout: expect.stringContaining("not installed"),
    });
  });
});
