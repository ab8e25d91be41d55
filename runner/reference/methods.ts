import type { DescMethod } from "@bufbuild/protobuf";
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
