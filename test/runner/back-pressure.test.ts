import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { judged, scratch } from "../support/cli.js";
import { fixtureCommand, manifest } from "../support/programs.js";

/** A sender that takes 5 ms over each reply cannot pass the bound within the stall. */
function suite(stallMs: number) {
  const stalled = {
    name: "stalled",
    level: "parity",
    axes: ["none"],
    streamType: "server_stream",
    requestMessages: [{ responseDefinition: { responseData: [{ noise: "32Ki" }] } }],
    repeatResponses: 80,
    readStall: { afterNumResponses: 1, durationMs: stallMs },
    cancel: { afterNumResponses: 1 },
    expectedJournal: { level: "must", rule: "a sender waits", maxResponsesSent: 50 },
  };
  return JSON.stringify({ name: "Mine", testCases: [stalled] });
}

async function run(client: string, server: string, { transport = "grpc-h2", stallMs = 150 } = {}) {
  const program = (words: string, extensions: string[]) =>
    manifest("eager", fixtureCommand("eager", ...words.split(" ")), { extensions: ["flow-control", ...extensions] });
  const folder = scratch({
    "client-under-test/eager/manifest.yaml": program(client, ["in-process"]),
    "server-under-test/eager/manifest.yaml": program(server, ["journal"]),
    "suite.yaml": suite(stallMs),
  });
  const log = join(folder, "stalls");
  const words = [
    "run",
    "--client",
    "eager",
    "--server",
    "eager",
    "--test-file",
    "suite.yaml",
    "--transport",
    transport,
  ];
  const report = await judged(words, folder, { STALL_LOG: log });
  return { ...report, stalls: readFileSync(log, "utf8").trim().split("\n").map(Number) };
}

test.concurrent.each([
  ["a slow server", "client patient", "server slow", "grpc-h2"],
  ["a slow server that reports no rests", "client patient", "server slow silent", "grpc-h2"],
  ["a server that does not run during the stall", "client patient", "server frozen", "grpc-h2"],
  ["a server whose count comes long after the cancel", "client patient", "server deaf", "grpc-h2"],
  ["a slow client", "client slow", "server patient", "grpc-h2"],
  ["a client that does not run during the stall", "client frozen", "server patient", "grpc-h2"],
  ["a slow in-process handler", "host slow", "server patient", "in-process"],
])("%s is caught ignoring back-pressure", async (_, client, server, transport) => {
  const { exitCode, stdout } = await run(client, server, { transport });

  expect(stdout).toContain("over 50");
  expect(exitCode).toBe(1);
});

test("a sender that is seen to rest is called once", async () => {
  const { exitCode, stalls } = await run("host patient", "server patient", { transport: "in-process", stallMs: 600 });

  expect([exitCode, stalls]).toEqual([0, [600]]);
});

test("a sender that reports no rests passes once it gets no further in a longer stall", async () => {
  const { exitCode, stalls } = await run("client patient", "server patient silent", { stallMs: 300 });

  expect([exitCode, stalls.slice(0, 2)]).toEqual([0, [300, 100]]);
});
