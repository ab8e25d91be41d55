// A process that outlives the runner. If the runner is killed outright, its stdin closes, and it kills the programs.
import { createInterface } from "node:readline";
import { killAll } from "./kill.js";

const alive = new Set<number>();
// A line holds the pid of a program that has started, or minus the pid of one that has ended.
for await (const line of createInterface({ input: process.stdin })) {
  const pid = Number(line);
  if (pid > 0) alive.add(pid);
  else alive.delete(-pid);
}
killAll(alive, process.argv[2] ?? "");
