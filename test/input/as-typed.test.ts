// Files and names as people bring them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { packageRoot } from "../../runner/input/package-root.js";
import { readManifest } from "../../runner/plan/implementations/manifest.js";
import { openRecording } from "../../runner/recording/storage/reader.js";
import { judgeRecordings } from "../../runner/session/stored-recordings.js";
import { CLI, cli, scratch, writeFiles } from "../support/cli.js";
import { manifest, PLANTED, plantedProject, suiteOf } from "../support/programs.js";

const TEXT = readFileSync(join(packageRoot, "test/fixtures/format-1/recording.jsonl"), "utf8");
const LINES = TEXT.trimEnd().split("\n");
const folder = scratch();

function judge(text: string) {
  writeFiles(folder, { "r.jsonl": text });
  return judgeRecordings([openRecording(join(folder, "r.jsonl"))]).judgement;
}

test.each([
  ["CRLF and a byte order mark", `\uFEFF${LINES.join("\r\n")}\r\n`],
  ["blank lines and trailing spaces", `\n${LINES.join(" \n\n")}\n\n`],
  ["no last line ending", LINES.join("\n")],
])("a recording saved with %s reads as it was written", (_, text) => {
  expect(judge(text)).toEqual(judge(TEXT));
});

test.each([
  ["a missing case", LINES.toSpliced(1, 1), ":2: the recording is damaged"],
  ["missing attempts", LINES.toSpliced(3, 2), ":4: the recording is damaged"],
  ["a repeated attempt", LINES.toSpliced(3, 0, LINES[2]), ":4: the recording is damaged"],
  ["another after it", [...LINES, ...LINES], `:${LINES.length + 1}: a second recording begins here`],
])("a recording with %s is refused at that line", (_, lines, message) => {
  expect(() => judge(`${lines.join("\n")}\n`)).toThrow(`r.jsonl${message}`);
});

test("any edit within a line is refused at that line", async () => {
  const insertion = fc.constantFrom("x", "null", '"', "}", "0", ',"a":1');
  await fc.assert(
    fc.property(fc.nat(LINES.length - 1), fc.nat(), fc.nat(9), insertion, (index, where, length, inserted) => {
      const line = LINES[index];
      const edited = line.slice(0, where % line.length) + inserted + line.slice((where % line.length) + length);
      fc.pre(edited !== line);

      expect(() => judge(`${LINES.with(index, edited).join("\n")}\n`)).toThrow(`r.jsonl:${index + 1}: `);
    }),
    { seed: 8 },
  );
});

test.skipIf(process.platform === "win32").each([
  ["before the first result", 4],
  ["after it", 60],
])("a recording that cannot be written %s leaves the earlier file", async (_, blocks) => {
  const cwd = scratch({ "run.jsonl": "earlier" });
  const words = [
    process.execPath,
    CLI,
    "run",
    "--client",
    "connect-es",
    "--run",
    "Basic/unary/*",
    "--record",
    "run.jsonl",
  ];
  const result = await execa("sh", ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", ...words], { cwd, reject: false });

  expect(result).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/\.jsonl: cannot write (?:the recording|this temporary file): file too large$/m),
  });
  expect(result.stderr).not.toContain("    at ");
  expect([readdirSync(cwd), readFileSync(join(cwd, "run.jsonl"), "utf8")]).toEqual([["run.jsonl"], "earlier"]);
});

test.skipIf(process.platform === "win32")(
  "a run that is stopped before its first result leaves the earlier file",
  async () => {
    const cwd = scratch({ "run.jsonl": "earlier" });
    const stopper = [process.execPath, "-e", "process.kill(process.ppid); setInterval(() => {}, 1000)"];
    const { exitCode } = await cli(
      ["--mode", "client", "--run", "Basic/**", "--record", "run.jsonl", "--", ...stopper],
      cwd,
    );

    expect([exitCode, readdirSync(cwd), readFileSync(join(cwd, "run.jsonl"), "utf8")]).toEqual([
      143,
      ["run.jsonl"],
      "earlier",
    ]);
  },
);

test("names and choices are read in any letter case", async () => {
  const cwd = scratch({
    "rpc-parity.yaml": "clients: [MINE]\ncodecs: [JSON]\ncompressions: [GZip]\ntransports: [Connect-H1]",
    "client-under-test/mine/manifest.yaml": manifest("mine", ["none"], { extensions: ["Flow-Control"] }),
  });
  const list = async (...flags) => (await cli(["list", "--run", "Basic/unary/success", ...flags], cwd)).stdout;

  expect(await list()).toContain("Client:mine/Server:reference/connect-h1/json/gzip");
  expect(await list("--transport", "GRPC-H2", "--client", "Mine")).toMatch(/^.*Client:mine.*grpc-h2\/json\/gzip$/);
});

test("a version or an argument that looks like a number stays as it is written", () => {
  const text = "name: a\nversion: 1.10\ncommand: [run, 007, True]\nenv: { PY: 3.10 }\nbuild: { steps: [[make, 1e3]] }";

  expect(readManifest(join(scratch({ "m.yaml": text }), "m.yaml"), "client", false)).toMatchObject({
    version: "1.10",
    command: ["run", "007", "True"],
    env: { PY: "3.10" },
    build: { steps: [{ run: ["make", "1e3"] }] },
  });
});

test("where a waiver applies is read in any letter case", async () => {
  const waiver = {
    reason: "r",
    case: "Mine/a",
    where: { transport: "GRPC-Web-H2", client: "Planted" },
    accept: { "error.message": "another text" },
  };
  const cwd = plantedProject("message", suiteOf("failure", { a: {} }), {
    "rpc-parity.waivers.yaml": JSON.stringify([waiver]),
  });

  expect(await cli(PLANTED, cwd)).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("1 waived") });
});
