// Whether a server can be reached.
import type { Socket } from "node:net";
import { dial } from "../../../process/dial.js";
import { within } from "../../../process/wait.js";

const CONNECT_LIMIT_MS = 5000;
const REACTION_LIMIT_MS = 1000;

/** Why no connection can be made, if none can. For https that includes checking the certificate. */
export function whyUnreachable(url: string): Promise<string | undefined> {
  return withConnection(url, async () => undefined);
}

/**
 * The same, for a server that may be dying. The system goes on accepting connections for such a process after its
 * others have closed, so the process itself has to react. What it has left unaccepted is reset when its port closes.
 */
export function whyGone(url: string): Promise<string | undefined> {
  return withConnection(url, async (socket) => {
    const reset = new Promise<boolean>((resolve) => socket.once("data", () => resolve(false)).once("close", resolve));
    socket.end();
    return (await within(REACTION_LIMIT_MS, reset)) ? whyUnreachable(url) : undefined;
  });
}

async function withConnection(
  url: string,
  onceConnected: (socket: Socket) => Promise<string | undefined>,
): Promise<string | undefined> {
  const { socket, failure } = dial(url, ["h2", "http/1.1"]);
  socket.setTimeout(CONNECT_LIMIT_MS, () => socket.destroy(new Error(`no answer in ${CONNECT_LIMIT_MS} ms`)));
  const why = (await failure)?.text ?? (await onceConnected(socket));
  socket.destroy();
  return why;
}
