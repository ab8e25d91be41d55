import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { cli, scratch } from "../support/cli.js";
import { fixtureCommand, manifest, suiteOf } from "../support/programs.js";

/** Past the 15 s that a server otherwise has to start in. */
const HELD_MS = 16_000;

test.skipIf(process.platform === "win32")("a server can be held for as long as its debugger likes", async () => {
  const [node, ...rest] = fixtureCommand("planted", "server", "none");
  const hold = "data:text/javascript,console.error(`pid`, process.pid); process.kill(process.pid, `SIGSTOP`)";
  const cwd = scratch({
    "held/manifest.yaml": manifest("held", [node, "--import", hold, ...rest], { extensions: ["journal"] }),
    "suite.yaml": suiteOf("failure", { a: {} }),
  });
  const run = cli(
    ["run", "--server", "./held", "--test-file", "suite.yaml", "--transport", "grpc-h2", "--no-time-limits"],
    cwd,
  );
  const pid = await new Promise<number>((resolve) =>
    run.stderr.on("data", (text) => /pid \d+/.test(text) && resolve(Number(/pid (\d+)/.exec(text)[1]))),
  );
  await sleep(HELD_MS);
  process.kill(pid, "SIGCONT");

  expect(await run).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("1 passed") });
});
