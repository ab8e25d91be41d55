import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { fixtureCommand } from "../support/programs.js";

const PATIENT = ["--timeout", "60"];
const doctor = (flags: string[], ...program: [string, ...string[]]) =>
  cli(["doctor", ...flags, "--", ...fixtureCommand(...program)]);

test.each([
  ["client", "none", "connect-h1"],
  ["server", "grpc-only", "grpc-h2"],
])("a sound %s is recognised and passes", async (role, variant, transport) => {
  const { exitCode, stdout } = await doctor(PATIENT, "subtle", role, variant);

  expect(stdout).toContain(`Checking a ${role} program.`);
  expect(stdout).toContain(`completes a unary call on ${transport}`);
  expect(stdout).toContain(`Next: npx rpc-parity --mode ${role}`);
  expect(exitCode).toBe(0);
});

test.concurrent.each([
  ["server", "little-endian", "only if the request's length is little-endian"],
  ["client", "writes-little-endian", "wrote the length of its answer little-endian"],
  ["server", "varint", "as a varint"],
  ["server", "bare", "no length before it"],
  ["client", "envelope", "a flag byte before the length"],
  ["server", "exit-at-eof", "keep serving until SIGTERM"],
  ["server", "exit-before-answer", "at the end of its stdin, before it answered"],
  ["server", "no-request-info", "into payload.request_info"],
  ["client", "no-request-info", "report each reply's payload whole"],
  ["client", "no-test-name", "left test_name empty"],
  ["client", "no-trailers", "trailers.x-cargo"],
])("without being told the role: %s %s", async (role, mistake, message) => {
  const { exitCode, stdout } = await doctor(PATIENT, "subtle", role, mistake);

  expect(stdout).toContain(`Checking a ${role} program.`);
  expect(stdout).toContain(message);
  expect(exitCode).toBe(1);
});

test.concurrent.each(
  [
    ["subtle", "client", "no-flush", "answered only once its stdin was closed"],
    ["subtle", "server", "no-flush", "only when it was stopped"],
    ["subtle", "client", "no-exit", "was still running 5 s after the end of its stdin"],
    ["misbehaving", "server", "crash", "last words of the server"],
    ["misbehaving", "server", "deaf", "unanswered for 5 s"],
    ["misbehaving", "server", "crash-on-stop", "was asked to stop, and exited with code 4"],
    ["misbehaving", "server", "crash-later", "exited with code 6"],
    ["misbehaving", "client", "log", "send logs to stderr"],
    ["misbehaving", "client", "cut", "wrote only 3 of the 100 bytes"],
    ["misbehaving", "client", "garbage", "not a ClientCompatResponse"],
    ["misbehaving", "client", "unknown", 'test_name "no such case"'],
    ["misbehaving", "client", "crash-on-exit", "exited with code 5 after the end of its stdin"],
  ].filter(([, role, mistake]) => process.platform !== "win32" || role !== "server" || !/flush|stop/.test(mistake)),
)("%s %s %s", async (program, role, mistake, message) => {
  const { exitCode, stdout } = await doctor(
    ["--mode", role, ...(/no-flush|no-exit|deaf/.test(mistake) ? ["--timeout", "5"] : PATIENT)],
    program,
    role,
    mistake,
  );

  expect(stdout).toContain(message);
  expect(stdout).toContain("Try: ");
  expect(exitCode).toBe(1);
});

test("a command that does not exist is named", async () => {
  const { exitCode, stdout } = await cli(["doctor", "--", "no-such-program-anywhere"]);

  expect([exitCode, stdout]).toEqual([1, expect.stringContaining("neither as a server nor as a client")]);
});
