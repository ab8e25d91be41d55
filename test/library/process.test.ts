import { execa } from "execa";
import { expect, test } from "vitest";

const run = (fixture, ...args) =>
  execa(process.execPath, ["--import", "tsx", `test/fixtures/library/${fixture}`, ...args], { reject: false });

test("leaves no handle open, even after a scenario has hung on every transport", async () => {
  expect(JSON.parse((await run("hanging.ts")).stdout)).toEqual({ failed: 6, held: [] });
});

test("collects telemetry beside the user's own providers", async () => {
  expect((await run("own-providers.ts", "shared")).stdout).toBe("own 6, spans 1, metrics 1");
});

test("says what to do when the user's providers lack its collectors", async () => {
  expect((await run("own-providers.ts")).stderr).toMatch(/already registered.*telemetryCollectors\(\)/);
});
