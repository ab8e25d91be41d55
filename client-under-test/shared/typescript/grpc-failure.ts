import { fromBinary } from "@bufbuild/protobuf";
import { base64Decode } from "@bufbuild/protobuf/wire";
import type { Any } from "@bufbuild/protobuf/wkt";
import { Code } from "../../../runner/gen/connectrpc/conformance/v1/config_pb.js";
import { ErrorSchema } from "../../../runner/gen/connectrpc/conformance/v1/service_pb.js";
import type { Outcome } from "./call-sequence.js";

/** The error of a gRPC SDK that leaves `grpc-status-details-bin`, as bytes or as base64, to the application. */
export function describeGrpcFailure(code: number, message: string, status?: Uint8Array | string): Outcome["error"] {
  // These SDKs fail some calls with no code at all, and pass on NaN for one that they cannot read.
  const isCode = code === (code | 0);
  return { code: isCode ? code : Code.UNKNOWN, message, details: status ? decodeDetails(status) : [] };
}

function decodeDetails(status: Uint8Array | string): Any[] {
  try {
    return fromBinary(ErrorSchema, typeof status === "string" ? base64Decode(status) : status).details;
  } catch {
    // The application is left with the code and the message.
    return [];
  }
}
