// Whether a server is there.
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
