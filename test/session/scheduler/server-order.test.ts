import { setImmediate as settle } from "node:timers/promises";
import { expect, test } from "vitest";
import { takeTurns } from "../../../runner/session/scheduler/server-order.js";

/** Each batch stays where it is until the test says that its calls are all `sent`, or that it is at its `end`. */
async function started(turns, pace = "full", maxServers = undefined) {
  const begun = [];
  const batch = (name) => (sent) => new Promise((end) => begun.push({ name, sent, end }));
  const whole = turns.map(({ name, batches = [name], ...turn }) => ({
    ...{ kept: false, tls: false, shared: false, needsSpareTime: false, ...turn },
    batches: batches.map(batch),
  }));
  void takeTurns(whole, pace, maxServers);
  await settle();
  const all = async (step) => {
    for (const each of [...begun]) each[step]();
    await settle();
    return begun.map(({ name }) => name);
  };
  return { begun, all };
}

const servers = (length, turn = {}) => Array.from({ length }, (_, name) => ({ name, ...turn }));

test("kept servers go first, and those with TLS last", async () => {
  const { begun } = await started([{ name: "tls", tls: true }, { name: "plain" }, { name: "kept", kept: true }]);
  expect(begun.map(({ name }) => name)).toEqual(["kept", "plain", "tls"]);
});

test("6 servers are at work at once, and 16 alive with those that only wait", async () => {
  const { begun, all } = await started(servers(30));
  const counts = [begun.length];
  for (const step of ["sent", "sent", "sent", "end"]) counts.push((await all(step)).length);
  expect(counts).toEqual([6, 12, 16, 16, 22]);
});

test("listeners in a shared process do not count as at work", async () => {
  expect((await started(servers(30, { shared: true }))).begun).toHaveLength(16);
});

test.each([
  ["the user's limit", "full", 2, 2],
  ["a repeat that is made alone", "alone", undefined, 1],
])("%s counts servers that only wait", async (_what, pace, maxServers, most) => {
  const { all } = await started(servers(5), pace, maxServers);
  expect(await all("sent")).toHaveLength(most);
});

test("calls that need spare time begin when all others are sent, though one of those may hang", async () => {
  const { all } = await started([{ name: "late", needsSpareTime: true }, { batches: ["stand-in", "reference"] }]);
  expect(await all("sent")).toEqual(["stand-in"]);
  expect(await all("end")).toEqual(["stand-in", "reference"]);
  expect(await all("sent")).toEqual(["stand-in", "reference", "late"]);
});
