// Chooses a port for a server that has to be told one.
import { randomInt } from "node:crypto";
import { once } from "node:events";
import * as net from "node:net";

/**
 * Below the ranges from which systems hand out ports. One of those could go to another program while the server is still
 * starting, and that program would then pass for the server.
 */
const PORTS = { first: 16_384, count: 16_384 };
const PORT_TRIES = 200;
let portsTried = randomInt(PORTS.count);

export async function freePort(): Promise<number> {
  for (let tries = 1; ; tries++) {
    const port = PORTS.first + (portsTried++ % PORTS.count);
    await using server = net.createServer();
    try {
      await once(server.listen(port, "127.0.0.1"), "listening");
      return port;
    } catch (error) {
      if (tries === PORT_TRIES) throw error;
    }
  }
}
