import { anyUnpack } from "@bufbuild/protobuf/wkt";
import { conformanceRegistry } from "../../contract/registry.js";
import type { UnaryRequest } from "../../gen/connectrpc/conformance/v1/service_pb.js";
import type { TestCase } from "../../gen/connectrpc/conformance/v1/suite_pb.js";

/** Whether the script in the case's first message replaces the whole response. */
export function hasRawResponse(testCase: TestCase): boolean {
  const first = testCase.request?.requestMessages[0];
  // Every request type that has a script keeps it under the same names.
  const message = first && (anyUnpack(first, conformanceRegistry) as Partial<UnaryRequest> | undefined);
  return message?.responseDefinition?.rawResponse !== undefined;
}
