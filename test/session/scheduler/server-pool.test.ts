import { expect, test } from "vitest";
import { type ReadyServer, ServerPool } from "../../../runner/session/scheduler/server-pool.js";

test("kept servers are used again, and count against the limit on servers", async () => {
  const [pool, alive, faults] = [new ServerPool(), new Set<string>(), [] as string[]];
  const sink = { attempt: () => {}, notice: () => {}, fault: (message: string) => void faults.push(message) };
  const started: string[] = [];
  const start = (key: string) => {
    started.push(key);
    alive.add(key);
    const stop = async () => (alive.delete(key) && key === "c" ? "c did not stop" : undefined);
    return { server: { isRunning: true, stop } } as ReadyServer;
  };
  for (const key of ["a", "b", "a", "c", "a", "b"]) {
    const berth = await pool.enter(key, 2, sink);
    const server = berth.kept ?? start(key);
    expect(alive.size).toBeLessThanOrEqual(2);
    berth.leave(server);
  }
  await pool.close(sink);
  expect([started, [...alive], faults]).toEqual([["a", "b", "c", "b"], [], ["c did not stop"]]);
});
