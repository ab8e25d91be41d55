import { expect, test } from "vitest";
import { ServerPool } from "../../../runner/session/scheduler/server-pool.js";

/** Leases a server for each key in turn, and leaves it running. */
async function use(keys, { limit, after = () => {} }) {
  const [events, pool] = [[], new ServerPool(limit, (server) => server.running)];
  for (const key of keys) {
    const lease = await pool.lease(key, async (server) => void events.push(`stop ${server.key}`));
    if (!lease.kept) events.push(`start ${key}`);
    const server = lease.kept ?? { key, running: true };
    lease.release(server);
    after(server);
  }
  return { events, left: pool.drain().map(({ key }) => key), pool };
}

test("kept servers are used again, and the one unused for longest makes room for a new one", async () => {
  const { events, left, pool } = await use("abacab", { limit: 2 });
  expect(events).toEqual(["start a", "start b", "stop b", "start c", "stop c", "start b"]);
  expect([left, pool.has("a")]).toEqual([["a", "b"], false]);
});

test("a kept server that has died is stopped, so that its failure is told, and replaced", async () => {
  const { events } = await use("aa", { limit: 2, after: (server) => Object.assign(server, { running: false }) });
  expect(events).toEqual(["start a", "stop a", "start a"]);
});
