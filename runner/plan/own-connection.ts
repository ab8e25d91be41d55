// Which calls must not share a connection, since what they do to it would fail other calls at random.
import { SERVER_RECEIVE_LIMIT } from "../contract/constants.js";
import type { ClientCompatRequest } from "../gen/connectrpc/conformance/v1/client_compat_pb.js";
import { StreamType } from "../gen/connectrpc/conformance/v1/config_pb.js";
import type { Header } from "../gen/connectrpc/conformance/v1/service_pb.js";
import type { Script } from "./script.js";

/** The limit on a block of metadata that gRPC suggests. */
const METADATA_LIMIT = 8 * 1024;

export function endangersConnection(request: ClientCompatRequest, script: Script): boolean {
  const blockSizes = [
    sizeOf(request.requestHeaders),
    sizeOf(script.headers),
    sizeOf(script.trailers) + (script.error?.message?.length ?? 0),
  ];
  const writtenOut = [...script.rawHeaders, ...(request.rawRequest?.headers ?? [])];
  return (
    request.readStall !== undefined ||
    blockSizes.some((size) => size > METADATA_LIMIT) ||
    request.requestMessages.some(({ value }) => value.length > SERVER_RECEIVE_LIMIT) ||
    // grpc-java can lose the connection while it refuses a malformed message in an upload.
    (request.rawRequest !== undefined && request.streamType === StreamType.CLIENT_STREAM) ||
    // gRPC's C core keeps an encoding that it cannot parse in its HPACK table, and fails later calls with it.
    writtenOut.some(({ name }) => name.toLowerCase() === "grpc-encoding")
  );
}

function sizeOf(headers: Header[]): number {
  return headers.flatMap(({ name, value }) => value.map((each) => name + each)).join("").length;
}
