// A conformance server that somebody else has started.
import { InputError, quote } from "../../input/input-error.js";
import type { Implementation, ServerLocation } from "./implementation.js";

/** `ca` is PEM text. */
export function serverLocation(written: string, ca: string | undefined): ServerLocation {
  const url = URL.parse(written);
  if (url?.username || url?.password) throw new InputError("--server-url cannot hold a user name or a password");
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/`) {
    throw new InputError(
      `--server-url takes http://HOST:PORT or https://HOST:PORT with no path, not ${quote(written)}`,
    );
  }
  const tls = url.protocol === "https:";
  if (ca !== undefined && !tls) throw new InputError("--server-ca applies to an https URL only");
  return { origin: url.origin, tls, ca };
}

/**
 * The server as it can be tested at `location`. Nothing tells it a receive limit, so those cases run only if
 * `limitDeclared`; and there is no stdout for a journal.
 */
export function runningAt(server: Implementation, location: ServerLocation, limitDeclared: boolean): Implementation {
  const settings = server
    .settings()
    .filter(({ tls, clientCerts, limit }) => tls === location.tls && !clientCerts && (limitDeclared || !limit));
  if (settings.length === 0) {
    throw new InputError(`the server's features allow no test ${location.tls ? "with" : "without"} TLS`);
  }
  const extensions = new Set([...server.extensions].filter((extension) => extension === "flow-control"));
  return { ...server, location, settings: () => settings, extensions, toolchain: [], build: undefined };
}
