// Sees to it that no program is left behind, however the runner ends.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Writable } from "node:stream";
import { packageRoot } from "../input/package-root.js";
import { killAll, RUN_MARK } from "./kill.js";

const mark = randomUUID();
const alive = new Set<number>();
let reaper: Writable | undefined;

export const markedEnvironment: Record<string, string> = { [RUN_MARK]: mark };

export function noteStarted(pid: number): void {
  reaper ??= startReaper();
  alive.add(pid);
  reaper.write(`${pid}\n`);
}

export function noteEnded(pid: number): void {
  alive.delete(pid);
  reaper?.write(`${-pid}\n`);
}

function startReaper(): Writable {
  const child = spawn(process.execPath, [join(packageRoot, "dist", "reaper.js"), mark], {
    stdio: ["pipe", "ignore", "ignore"],
    // Node would load these at its start, for a process that opens no connection.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    detached: true,
    windowsHide: true,
  });
  child.unref();
  process.on("exit", () => {
    killAll(alive, mark);
    child.kill("SIGKILL");
  });
  // Without a reaper the handler above still covers every ending but SIGKILL.
  return child.stdin.on("error", () => {});
}
