import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { judged, scratch } from "../../support/cli.js";
import { fixtureCommand, manifest } from "../../support/programs.js";

const RUN = ["run", "--client", "mine", "--server", "mine", "--test-file", "suite.yaml", "--transport"];
/** A waived finding is listed like any other, and its runs are not repeated, which would take most of the time. */
const WAIVERS = JSON.stringify([
  { reason: "planted", case: "Mine/**", accept: { "journal.responsesSent": "over 50" }, intermittent: true },
]);

/** No fixture with a queue passes the bound within the default stall. */
function stalled(name: string, requestHeaders: object, durationMs = 150) {
  return {
    name,
    level: "parity",
    streamType: "server_stream",
    requestHeaders,
    requestMessages: [{ responseDefinition: { responseData: [{ noise: "32Ki" }] } }],
    repeatResponses: 60,
    readStall: { afterNumResponses: 1, durationMs },
    cancel: { afterNumResponses: 1 },
    expectedJournal: { level: "must", rule: "a sender waits", maxResponsesSent: 50 },
  };
}

function suite(testCases: object[]) {
  return JSON.stringify({ name: "Mine", axes: ["none"], testCases });
}

async function run(transport: string, testCases: object[], { repeats = false } = {}) {
  const log = join(scratch(), "stalls");
  const program = (role: string, extension: string) =>
    manifest("mine", fixtureCommand("eager", role, log), { extensions: ["flow-control", extension] });
  const folder = scratch({
    "client-under-test/mine/manifest.yaml": program("client", "in-process"),
    "server-under-test/mine/manifest.yaml": program("server", "journal"),
    ...(!repeats && { "server-under-test/mine/waivers.yaml": WAIVERS }),
    "suite.yaml": suite(testCases),
  });
  const { exitCode, findings } = await judged([...RUN, transport], folder);
  const lines = readFileSync(log, "utf8").split("\n");
  return {
    exitCode,
    caught: (findings as { path: string; cases: string[] }[])
      .flatMap(({ path, cases }) => (path === "journal.responsesSent" ? cases : []))
      .sort(),
    stallsOf: (name: string) =>
      lines.filter((line) => line.startsWith(`${name} `)).map((line) => Number(line.split(" ")[1])),
  };
}

test.concurrent.each([
  ["server", ["deaf", "frozen", "slow"]],
  ["client", ["frozen", "slow"]],
])("a %s that ignores back-pressure is caught though it is %j", async (side, habits) => {
  const cases = habits.map((habit) => stalled(habit, { [`x-${side}`]: habit }));
  const { caught } = await run("grpc-h2", cases);

  expect(caught).toEqual(habits.map((habit) => `Mine/${habit}`));
});

test.concurrent("a server that reports no rests is judged by how far it gets in two stalls", async () => {
  const cases = [stalled("slow", { "x-server": "slow silent" }), stalled("correct", { "x-server": "silent" }, 300)];
  const { caught, stallsOf } = await run("grpc-h2", cases);

  expect(caught).toEqual(["Mine/slow"]);
  expect(stallsOf("correct").slice(0, 2)).toEqual([300, 100]);
});

test.concurrent("in-process, a slow sender fails its repeats too, and one that rests is called once", async () => {
  const cases = [stalled("slow", { "x-server": "slow" }), stalled("correct", {}, 600)];
  const { exitCode, caught, stallsOf } = await run("in-process", cases, { repeats: true });

  expect([exitCode, caught, stallsOf("correct")]).toEqual([1, ["Mine/slow"], [600]]);
});

test.concurrent("replies that are held back are caught though the reference client was starved", async () => {
  const spaced = {
    name: "spaced",
    streamType: "server_stream",
    requestMessages: [{ responseDefinition: { responseData: [{ text: "a" }, { text: "b" }], responseDelayMs: 200 } }],
    clientScript: { expectIncremental: true },
  };
  const folder = scratch({
    "client-under-test/mine/manifest.yaml": manifest("mine", fixtureCommand("starved"), { extensions: ["wire"] }),
    "server-under-test/mine/manifest.yaml": manifest("mine", fixtureCommand("hoarding")),
    "suite.yaml": suite([spaced]),
  });
  const { exitCode, findings } = await judged([...RUN, "grpc-h2", "--strict"], folder);

  expect([exitCode, findings[0]?.path]).toEqual([1, "wire.messages-held-back"]);
});
