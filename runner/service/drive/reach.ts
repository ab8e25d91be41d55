// Whether a server is there.
import { randomInt } from "node:crypto";
import { once } from "node:events";
import * as net from "node:net";
import { dial } from "../../drive/dial.js";

const CONNECT_LIMIT_MS = 5000;

/** Why no connection can be made, if none can. For https that takes in the certificate. */
export async function whyUnreachable(url: string): Promise<string | undefined> {
  const { socket, failure } = dial(url, ["h2", "http/1.1"]);
  socket.setTimeout(CONNECT_LIMIT_MS, () => socket.destroy(new Error(`no answer in ${CONNECT_LIMIT_MS} ms`)));
  const failed = await failure;
  socket.destroy();
  return failed?.text;
}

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
    const server = net.createServer();
    try {
      await once(server.listen(port, "127.0.0.1"), "listening");
      await once(server.close(), "close");
      return port;
    } catch (error) {
      if (tries === PORT_TRIES) throw error;
    }
  }
}
