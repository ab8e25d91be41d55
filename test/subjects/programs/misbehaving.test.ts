import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test, vi } from "vitest";
import { cli, judged, scratch } from "../../support/cli.js";
import { fixtureCommand, manifest, suiteOf } from "../../support/programs.js";

const SUITE = suiteOf("failure", Object.fromEntries([1, 2, 3, 4, 5, 6].map((number) => [`case-${number}`, {}])));
const onPosix = process.platform !== "win32";

function setUp(role: string, command: (pids: string) => string[], more: object = {}) {
  const pids = join(scratch(), "pids");
  const folder = scratch({ "bad/manifest.yaml": manifest("bad", command(pids), more), "suite.yaml": SUITE });
  return { pids, folder, words: ["run", `--${role}`, "bad", "--test-file", "suite.yaml", "--transport", "grpc-h2"] };
}

function misbehaving(role: string, behaviour: string, more: object = {}) {
  return setUp(role, (pids) => fixtureCommand("misbehaving", role, behaviour, pids), more);
}

function survivors(pidFile: string) {
  return readFileSync(pidFile, "utf8")
    .trim()
    .split("\n")
    .filter((pid) => {
      try {
        process.kill(Number(pid), 0);
        // An orphan that nobody has reaped yet is dead all the same.
        return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
      } catch {
        return false;
      }
    });
}

const EITHER_ROLE = [
  ["crash", /exited with code 3/],
  ["log", /wrote the text "listening on port 8080\\n" where a frame should start/],
  ["cut", /wrote only 3 of the 100 bytes of a frame, then exited with code 0/],
  ["huge", /declared a frame of 4294967295 bytes/],
  ["garbage", /wrote a frame that is not a \w+CompatResponse/],
  ["crash-later", /exited with code 6/],
] as const;

describe.concurrent("a program that misbehaves is named, with what it did and the end of its stderr", () => {
  test.for([
    ["client", "hang", /answered no call for 20 s/],
    ["server", "hang", /did not say where it listens within 15 s/],
    ...(onPosix
      ? ([
          ["server", "stubborn", /was asked to stop, and ignored SIGTERM for 5 s/],
          ["server", "crash-on-stop", /was asked to stop, and exited with code 4/],
        ] as const)
      : []),
    ...["client", "server"].flatMap((role) => EITHER_ROLE.map((row) => [role, ...row] as const)),
    ["client", "twice", /answered twice for "Mine\/case-\d/],
    ["client", "unknown", /answered for the unknown case "no such case"/],
    ["client", "crash-on-exit", /exited with code 5 after its last answer/],
  ] as const)("%s: %s", async ([role, behaviour, message], { expect }) => {
    const { pids, folder, words } = misbehaving(role, behaviour);
    const report = await judged(words, folder);

    expect(report.exitCode).toBe(1);
    expect(report.stdout).toMatch(new RegExp(`ERROR ${role} bad ${message.source}`));
    expect(report.stdout).toContain(`last words of the ${role}`);
    expect(report.tests).toHaveLength(6);
    if (behaviour.startsWith("crash-")) expect(report.totals.passed).toBeGreaterThan(0);
    await vi.waitFor(() => expect(survivors(pids)).toEqual([]), 10_000);
  });

  test.for(["client", "server"])("%s: flood", async (role, { expect }) => {
    const { folder, words } = misbehaving(role, "flood");
    const { exitCode, stdout } = await cli(words, folder);

    expect(exitCode).toBe(1);
    expect(stdout).toContain(`ERROR ${role} bad flooded stderr with over 32 MiB`);
    expect(stdout.length).toBeLessThan(5000);
  });

  test.for(["client", "server"])("%s: missing", async (role, { expect }) => {
    const { folder, words } = setUp(role, () => ["no-such-program-anywhere"]);
    const { exitCode, stdout } = await cli(words, folder);

    expect(exitCode).toBe(1);
    expect(stdout).toMatch(new RegExp(`ERROR ${role} bad .*no-such-program-anywhere`, "s"));
  });

  test("a server that listens and never answers", async ({ expect }) => {
    const { folder, words } = misbehaving("server", "deaf");
    const report = await judged(words, folder);

    expect(report).toMatchObject({ exitCode: 1, findings: [{ path: "outcome", runs: 6 }] });
    expect(report.stdout).toContain('its call to server bad; server bad last logged "last words of the server"');
  });

  test("a server that declares a journal and keeps none", async ({ expect }) => {
    const { folder, words } = misbehaving("server", "fine", { extensions: ["journal"] });
    const report = await judged(words, folder);

    expect(report).toMatchObject({
      exitCode: 1,
      problems: [{ message: expect.stringContaining("declares a journal") }],
    });
  });

  test("a serial client stuck on one call is restarted, and only that call fails", async ({ expect }) => {
    const { folder, words } = misbehaving("client", "stuck");
    const report = await judged(words, folder);

    expect(report.totals).toMatchObject({ passed: 5, failed: 1, errored: 0 });
    expect(report.findings).toMatchObject([{ case: "Mine/case-2", path: "outcome" }]);
  });
});

describe.concurrent.runIf(onPosix)("no process outlives the runner", () => {
  test.for(["SIGINT", "SIGTERM", "SIGKILL"] as const)("%s", async (signal, { expect }) => {
    const { pids, folder, words } = misbehaving("client", "hang");
    const running = cli([...words, "--record", "cut.jsonl"], folder);
    await vi.waitFor(() => expect(existsSync(pids) && survivors(pids).length).toBe(3), 15_000);
    running.kill(signal);

    expect((await running).exitCode).not.toBe(0);
    await vi.waitFor(() => expect(survivors(pids)).toEqual([]), 10_000);
    const { exitCode, stdout } = await cli(["report", "cut.jsonl"], folder);
    expect([exitCode, stdout]).toEqual([1, expect.stringContaining("cut.jsonl is incomplete")]);
  });
});
