import { expect, test } from "vitest";
import { bundle } from "../../detection/bundle.js";
import { runTrial } from "../../detection/trial.js";

/** Has the client keep its HTTP/2 connections with a subclass of connect-node's manager. */
const withManager = (subclass) => [
  "client-under-test/connect-es/network.ts",
  "new Http2SessionManager(",
  `new (class extends Http2SessionManager { ${subclass} })(`,
];

async function failedCases(patches, pattern = "Later Calls/**") {
  const program = await bundle("client", "connect-es", patches);
  const { failed } = await runTrial({}, { side: "client", features: "plain", program, flags: ["--run", pattern] });
  return [...new Set(failed.map((name) => name.split("/").at(-1)))].sort();
}

test("a client that opens a new connection passes, and one that keeps to its first does not", async () => {
  expect(await failedCases([])).toEqual([]);
  const keepsToItsFirst = `
    setState(state) {
      if (this.s.t === "ready" || this.gone) this.gone = true;
      super.setState(this.gone ? { t: "error", reason: new Error("the connection is gone") } : state);
    }`;
  expect(await failedCases([withManager(keepsToItsFirst)])).toEqual(
    expect.arrayContaining([
      "after-a-goaway-during-a-call",
      "after-a-goaway-while-idle",
      "after-the-connection-closed",
    ]),
  );
});

test("a client fails if it mishandles a call that begins while it is connecting", async () => {
  const refusesMeanwhile = `
    async gotoReady() {
      if (this.s.t === "connecting") throw new Error("not connected yet");
      return super.gotoReady();
    }`;
  expect(await failedCases([withManager(refusesMeanwhile)], "Errors/**/unary/*")).not.toEqual([]);
});
