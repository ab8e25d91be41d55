import { describe, expect, test } from "vitest";
import { CLI, cli, scratch } from "../support/cli.js";
import { fixtureCommand, suiteOf } from "../support/programs.js";

const CLIENT = [process.execPath, CLI, "reference-client"];
const SERVER = [process.execPath, CLI, "reference-server"];
const FEATURES =
  "features: { versions: [HTTP_VERSION_2], codecs: [CODEC_PROTO], compressions: [COMPRESSION_IDENTITY], supportsTls: false }";
const WEB =
  "Mine/HTTPVersion:2/Protocol:PROTOCOL_GRPC_WEB/Codec:CODEC_PROTO/Compression:COMPRESSION_IDENTITY/TLS:false";

function peer(flags: string[], command: string[], files: Record<string, string> = {}) {
  const folder = scratch({ "conf.yaml": FEATURES, "suite.yaml": suiteOf("failure", { a: {} }), ...files });
  return cli([...flags, "--", ...command], folder);
}

const faulty = (flags: string[], files = {}, fault = "code") =>
  peer(
    ["--mode", "client", "--conf", "conf.yaml", "--test-file", "suite.yaml", ...flags],
    fixtureCommand("planted", "client", fault),
    files,
  );

describe("the built-in cases pass the reference programs", () => {
  test.each([
    ["client", CLIENT],
    ["server", SERVER],
    ["both", [...CLIENT, "----", ...SERVER]],
  ])("--mode %s", async (mode, command) => {
    const { exitCode, stdout } = await peer(["--compat", `--mode=${mode}`, "--config", "conf.yaml"], command);

    expect(stdout).toMatch(/^Total cases: (\d{3})\n\1 passed, 0 failed$/);
    expect(exitCode).toBe(0);
  });
});

test("failures are listed by name, sorted, above the totals", async () => {
  const { exitCode, stdout } = await faulty(["--compat"]);
  const reason = '\terror.code: got "internal", expected "not_found" (the error says "no such thing")';

  expect(stdout).toBe(
    [
      `FAILED: ${WEB}/(grpc server impl)/a:`,
      reason,
      `FAILED: ${WEB}/a:`,
      reason,
      "",
      "Total cases: 5",
      "3 passed, 2 failed",
    ].join("\n"),
  );
  expect(exitCode).toBe(1);
});

test("a known failure has to fail, and a known flake may", async () => {
  const listed = await faulty(["--compat", "--known-failing", "@known.txt"], {
    "known.txt": `# why\r\n\r\n  ${WEB}/**\r\n`,
  });
  expect(listed.stdout).toContain(`INFO: ${WEB}/a failed (as expected):`);
  expect(listed.stdout).toMatch(
    /3 passed, 0 failed\n\(Another 2 failed as expected due to being known failures\/flakes.\)$/,
  );
  expect(listed.exitCode).toBe(0);

  const tooMany = await faulty(["--compat", "--known-failing", "**/a"]);
  expect(tooMany.stdout.match(/was expected to fail but did not/g)).toHaveLength(3);
  expect(tooMany.exitCode).toBe(1);

  expect((await faulty(["--compat", "--known-flaky", "**/a"])).exitCode).toBe(0);
});

test("without --compat, a warning satisfies a known-failing pattern", async () => {
  const files = { "suite.yaml": suiteOf("failure", { a: { level: "should" } }) };
  const web = (...flags) => faulty(["--run", `${WEB}/**`, ...flags], files);

  expect((await web()).exitCode).toBe(0);
  expect((await web("--known-failing", `${WEB}/**`)).stdout).toContain("(Another 2 failed as expected");
  expect((await web("--compat")).exitCode).toBe(1);
});

test("only without --compat is a stray header on one transport a failure", async () => {
  const files = { "suite.yaml": suiteOf("stream", { a: {} }) };

  expect((await faulty(["--compat"], files, "leak")).exitCode).toBe(0);
  expect((await faulty([], files, "leak")).stdout).toContain("FAIL parity: headers.x-stray");
});

test("--trace shows the exchange under a failure, and --vv each call", async () => {
  const { stdout } = await faulty(["--compat", "--trace=true", "--vv"]);

  expect(stdout).toMatch(/\t> .*POST.*ConformanceService\/Unary/);
  expect(stdout).toContain(`Sending request for "${WEB}/a"...`);
  expect(stdout).toContain("Computed 5 test case permutation(s) across 3 server configuration(s).");
});

test("HTTP/3 runs are not run and not green, until the printed --skip is given", async () => {
  const files = {
    "conf.yaml": "features: { versions: [HTTP_VERSION_1, HTTP_VERSION_3], protocols: [PROTOCOL_CONNECT] }",
  };
  const { exitCode, stdout } = await faulty(["--compat"], files);
  const pattern = /--skip "(.*)"/.exec(stdout)?.[1] ?? "";

  expect([exitCode, pattern]).toEqual([1, "**/HTTPVersion:3/**"]);
  expect((await faulty(["--compat", "--skip", pattern], files)).exitCode).toBe(0);
});

test("a client that exits early leaves cases that could not be run", async () => {
  const { exitCode, stdout } = await peer(
    ["--compat", "--mode", "client"],
    fixtureCommand("misbehaving", "client", "crash"),
  );

  expect(stdout).toMatch(/Another \d+ could not be run due to client timing out or exiting prematurely.$/);
  expect(exitCode).toBe(1);
});

test.each([
  [2, "unknown option", ["--mode", "client", "--bogus"]],
  [2, "whole number", ["--mode", "client", "--max-servers", "x"]],
  [1, "--mode has to be", ["--compat"]],
  [1, "at least 1", ["--mode", "client", "--max-servers", "0"]],
  [1, "takes two commands", ["--mode", "both"]],
  [1, "--mode client only", ["--mode", "server", "--port", "1234"]],
  [1, "--mode server only", ["--mode", "client", "-p", "2"]],
  [1, "one server at a time", ["--mode", "client", "--port", "1234", "--max-servers", "2"]],
  [1, "go together", ["--mode", "client", "--cert", "conf.yaml"]],
  [1, "known failing: unmatched and possibly invalid patterns:\nnope", ["--mode", "client", "--known-failing", "nope"]],
  [1, "no-run patterns: unmatched", ["--mode", "client", "--skip", "nope"]],
  [
    1,
    "both as known failing and as known flaky",
    ["--mode", "client", "--known-failing", "**", "--known-flaky", "Basic/**"],
  ],
])("exit %d: %s", async (exitCode, message, flags) => {
  expect(await peer(flags, CLIENT)).toMatchObject({ exitCode, stdout: "", stderr: expect.stringContaining(message) });
});

test("running nothing is not green", async () => {
  const { exitCode, stdout } = await peer(["--compat", "--mode", "client", "--skip", "**"], CLIENT);

  expect([exitCode, stdout]).toEqual([1, expect.stringContaining("nothing ran")]);
});

test("a stand-in's own fault is not charged to the program under test, in a user's suite either", async () => {
  const error = { code: "aborted", message: "bad: a/b, c=d" };
  const files = { "suite.yaml": suiteOf("failure", { a: { requestMessages: [{ responseDefinition: { error } }] } }) };
  const flags = ["--compat", "--mode", "server", "--conf", "conf.yaml", "--test-file", "suite.yaml"];

  expect(await peer(flags, fixtureCommand("planted", "server", "none"), files)).toMatchObject({
    exitCode: 0,
    stdout: "Total cases: 4\n4 passed, 0 failed",
  });
});
