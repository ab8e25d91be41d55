// Settings, in the words that users read and type.
import { CODEC_NAMES, COMPRESSION_NAMES } from "../../contract/transports.js";
import { Protocol } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import type { Coordinates } from "../../recording/records.js";
import type { ConfigSetting } from "../implementations/settings.js";
import type { Pair } from "./planned-call.js";

export const PROTOCOL_NAMES: Partial<Record<Protocol, string>> = {
  [Protocol.CONNECT]: "connect",
  [Protocol.GRPC]: "grpc",
  [Protocol.GRPC_WEB]: "grpc-web",
};

export function coordinatesOf(
  { protocol, version, codec, compression, tls, clientCerts }: ConfigSetting,
  { client, server }: Pair,
): Required<Omit<Coordinates, "side">> {
  return {
    client: client.name,
    server: server.name,
    transport: `${PROTOCOL_NAMES[protocol]}-h${version}`,
    codec: CODEC_NAMES[codec - 1] ?? String(codec),
    compression: COMPRESSION_NAMES[compression - 1] ?? String(compression),
    tls: clientCerts ? "mutual" : tls ? "on" : "off",
  };
}
