// Which calls must not share a connection, since what they do to it would fail other calls at random.
import { SERVER_RECEIVE_LIMIT } from "../../contract/constants.js";
import type { ClientCompatRequest } from "../../gen/connectrpc/conformance/v1/client_compat_pb.js";
import { StreamType } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import type { Header } from "../../gen/connectrpc/conformance/v1/service_pb.js";
import { base64Form } from "../../wire/fields.js";
import type { Script } from "./script.js";

/** The limit on a block of metadata that gRPC suggests. */
const METADATA_LIMIT = 8 * 1024;

export function endangersConnection(request: ClientCompatRequest, script: Script): boolean {
  const blockSizes = [
    sizeOf(request.requestHeaders),
    sizeOf(script.headers),
    sizeOf(script.trailers) + (script.error?.message?.length ?? 0),
  ];
  const writtenOut = [...request.requestHeaders, ...script.rawFields, ...(request.rawRequest?.headers ?? [])];
  return (
    request.readStall !== undefined ||
    blockSizes.some((size) => size > METADATA_LIMIT) ||
    request.requestMessages.some(({ value }) => value.length > SERVER_RECEIVE_LIMIT) ||
    // grpc-java can lose the connection while it refuses a malformed message in an upload.
    (request.rawRequest !== undefined && request.streamType === StreamType.CLIENT_STREAM) ||
    writtenOut.some(mayNotParse)
  );
}

/** gRPC's C core keeps a field that it cannot parse in its HPACK table, and fails later calls that use the name. */
function mayNotParse({ name, value }: Header): boolean {
  const key = name.toLowerCase();
  if (key === "grpc-status") return value.some((each) => !/^\d+$/.test(each));
  return key === "grpc-encoding" || (key.endsWith("-bin") && value.some((each) => base64Form(each) === "invalid"));
}

function sizeOf(headers: Header[]): number {
  return headers.flatMap(({ name, value }) => value.map((each) => name + each)).join("").length;
}
