// `--server-url` and `--server-ca`: a conformance server that somebody else has started.
import { create } from "@bufbuild/protobuf";
import { ConfigSchema } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import { InputError, quote } from "../../input/input-error.js";
import { readTextFile } from "../../input/text-file.js";
import {
  type Implementation,
  programFromCommand,
  type ServerLocation,
} from "../../plan/implementations/implementation.js";
import { expandConfig } from "../../plan/implementations/settings.js";

export interface ServerUrlFlags {
  serverUrl?: string;
  serverCa?: string;
}

export function locationOf({ serverUrl, serverCa }: ServerUrlFlags): ServerLocation | undefined {
  if (serverUrl !== undefined) return serverLocation(serverUrl, serverCa === undefined ? undefined : readPem(serverCa));
  if (serverCa !== undefined) throw new InputError("--server-ca goes with --server-url");
  return undefined;
}

/** The one server of a `run`. A server that is named as well lends it its features and waivers. */
export function serversAt(location: ServerLocation, [named, ...others]: Implementation[]): Implementation[] {
  if (others.length > 0)
    throw new InputError("--server-url is the address of one server, so give --server at most once");
  const server = named ?? programFromCommand("server", [], expandConfig(create(ConfigSchema)));
  return [runningAt(server, location, named !== undefined)];
}

export function readPem(path: string): string {
  const text = readTextFile(path, 1);
  if (!text.includes("-----BEGIN ")) throw new InputError(`${path}: this is not a PEM file`);
  return text;
}

/** `ca` is PEM text. */
function serverLocation(written: string, ca: string | undefined): ServerLocation {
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
