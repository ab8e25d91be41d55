import { expect, test } from "vitest";
import { bundle } from "../detection/bundle.js";
import { runTrial } from "../detection/trial.js";

const SESSIONS = "runner/observe/crash-safe-sessions.ts";

async function failedCases(patches, pattern = "Later Calls/**") {
  const program = await bundle("client", "connect-es", patches);
  const { failed } = await runTrial({}, { side: "client", features: "plain", program, flags: ["--run", pattern] });
  return [...new Set(failed.map((name) => name.split("/").at(-1)))].sort();
}

test("a client that opens a new connection passes, and one that keeps to its first does not", async () => {
  expect(await failedCases([])).toEqual([]);
  const keepsToItsFirst = `extends Http2SessionManager {
    setState(state) {
      if (this.s.t === "ready" || this.gone) this.gone = true;
      super.setState(this.gone ? { t: "error", reason: new Error("the connection is gone") } : state);
    }`;
  expect(await failedCases([[SESSIONS, "extends Http2SessionManager {", keepsToItsFirst]])).toEqual(
    expect.arrayContaining([
      "after-a-goaway-during-a-call",
      "after-a-goaway-while-idle",
      "after-the-connection-closed",
    ]),
  );
});

test("a client fails if it mishandles a call that begins while it is connecting", async () => {
  const refusesMeanwhile = `extends Http2SessionManager {
    async gotoReady() {
      if (this.s.t === "connecting") throw new Error("not connected yet");
      return super.gotoReady();
    }`;
  const patch = [SESSIONS, "extends Http2SessionManager {", refusesMeanwhile];
  expect(await failedCases([patch], "Errors/**/unary/*")).not.toEqual([]);
});
