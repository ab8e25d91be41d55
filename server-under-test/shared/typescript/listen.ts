import { once } from "node:events";
import type { AddressInfo, Server } from "node:net";

export const LOOPBACK = "127.0.0.1";

/** Starts `server` on a free port, and says which. */
export async function listenOnLoopback(server: Server): Promise<{ host: string; port: number }> {
  await once(server.listen(0, LOOPBACK), "listening");
  return { host: LOOPBACK, port: (server.address() as AddressInfo).port };
}
