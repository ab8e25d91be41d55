import type { DescMethod } from "@bufbuild/protobuf";
import { StreamType } from "../gen/connectrpc/conformance/v1/config_pb.js";
import { ConformanceService } from "../gen/connectrpc/conformance/v1/service_pb.js";

const METHODS = new Map(
  ConformanceService.methods.map((method) => [`/${ConformanceService.typeName}/${method.name}`, method]),
);

export function methodAt(path: string): DescMethod | undefined {
  return METHODS.get(path);
}

export function takesOneRequest({ methodKind }: DescMethod): boolean {
  return methodKind === "unary" || methodKind === "server_streaming";
}

export function givesOneReply({ methodKind }: DescMethod): boolean {
  return methodKind === "unary" || methodKind === "client_streaming";
}

/** The method of a call that names only its stream type. */
export const DEFAULT_METHODS: Partial<Record<StreamType, DescMethod>> = {
  [StreamType.UNARY]: ConformanceService.method.unary,
  [StreamType.CLIENT_STREAM]: ConformanceService.method.clientStream,
  [StreamType.SERVER_STREAM]: ConformanceService.method.serverStream,
  [StreamType.HALF_DUPLEX_BIDI_STREAM]: ConformanceService.method.bidiStream,
  [StreamType.FULL_DUPLEX_BIDI_STREAM]: ConformanceService.method.bidiStream,
};
