import { BoundSocket } from "node:net";
import { expect, test, vi } from "vitest";
import * as kit from "../../client-under-test/connect-es/kit.js";
import { Parting } from "../../runner/gen/rpcparity/v1/wire_pb.js";
import { callAt, referencePair } from "./support.js";

// Linux picks among some 7,000 ports at random, so this many tries would all but surely meet one that is free.
const TRIES = 40_000;

test.runIf(process.platform === "linux")(
  "no other server is given the port of one that a script has stopped",
  async () => {
    const { servers } = await referencePair();
    await callAt(servers[2], { serverScript: { parting: Parting.SHUTDOWN } });
    // A call made before the shutdown would leave a connection for the server to close, and hold the port by itself.
    await new Promise((resolve) => setTimeout(resolve, 300));
    await vi.waitFor(async () => expect((await callAt(servers[2], {})).error?.code).toBe(kit.Code.UNAVAILABLE), 30_000);

    const given = Array.from({ length: TRIES }, () => {
      using socket = new BoundSocket({ host: "127.0.0.1" });
      return socket.address().port;
    });
    expect(given.includes(servers[2].port)).toBe(false);
  },
);
