// Ending a program together with everything that it started. Errors are passed over, since they only say that a
// process has ended already or belongs to another user.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { orUndefined } from "../input/or-undefined.js";

/** Every program inherits this variable, which is how a descendant is found after it has left its process group. */
export const RUN_MARK = "RPC_PARITY_RUN";

export const HAS_SIGNALS: boolean = process.platform !== "win32";

/** `pid` leads a process group of its own. Windows has neither groups nor signals, so there the tree is killed. */
export function signalTree(pid: number, signal: "SIGTERM" | "SIGKILL"): void {
  if (HAS_SIGNALS) orUndefined(() => process.kill(-pid, signal));
  else spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { stdio: "ignore" });
}

/** It is synchronous, so it can run while the process exits. */
export function killAll(pids: Iterable<number>, mark: string): void {
  for (const pid of pids) signalTree(pid, "SIGKILL");
  if (process.platform !== "linux") return;
  for (const entry of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    orUndefined(() => {
      if (readFileSync(`/proc/${entry}/environ`).includes(`${RUN_MARK}=${mark}\0`))
        process.kill(Number(entry), "SIGKILL");
    });
  }
}
