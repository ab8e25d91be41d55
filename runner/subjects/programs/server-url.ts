// `--server-url` and `--server-ca`

import { create } from "@bufbuild/protobuf";
import { ConfigSchema } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import { InputError } from "../../input/input-error.js";
import { readTextFile } from "../../input/text-file.js";
import {
  type Implementation,
  programFromCommand,
  type ServerLocation,
} from "../../plan/implementations/implementation.js";
import { runningAt, serverLocation } from "../../plan/implementations/running-server.js";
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
