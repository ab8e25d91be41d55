// What a case tells the handler to do.
import { anyUnpack } from "@bufbuild/protobuf/wkt";
import { conformanceRegistry } from "../../contract/registry.js";
import type { ClientCompatRequest } from "../../gen/connectrpc/conformance/v1/client_compat_pb.js";
import type {
  Header,
  Error as RpcError,
  StreamResponseDefinition,
  UnaryResponseDefinition,
} from "../../gen/connectrpc/conformance/v1/service_pb.js";
import type { TestCase } from "../../gen/connectrpc/conformance/v1/suite_pb.js";

export interface Script {
  headers: Header[];
  trailers: Header[];
  /** One entry per reply. */
  data: Uint8Array[];
  error?: RpcError;
  /** Before each reply. */
  delayMs: number;
  raw: boolean;
  /** The headers and trailers of a response that is written out. */
  rawFields: Header[];
}

/** Every request type that has a script keeps it under the same name. */
type Scripted = { responseDefinition?: UnaryResponseDefinition | StreamResponseDefinition };

export function scriptOf({ requestMessages: [first] }: ClientCompatRequest, singleReply: boolean): Script {
  const definition = (first && (anyUnpack(first, conformanceRegistry) as Scripted | undefined))?.responseDefinition;
  const common = {
    headers: definition?.responseHeaders ?? [],
    trailers: definition?.responseTrailers ?? [],
    delayMs: definition?.responseDelayMs ?? 0,
    raw: definition?.rawResponse !== undefined,
    rawFields: [...(definition?.rawResponse?.headers ?? []), ...(definition?.rawResponse?.trailers ?? [])],
  };
  if (definition && "responseData" in definition)
    return { ...common, data: definition.responseData, error: definition.error };
  const response = definition?.response;
  if (response?.case === "error") return { ...common, data: [], error: response.value };
  return { ...common, data: singleReply ? [response?.value ?? new Uint8Array()] : [] };
}

/** Whether the script in the case's first message replaces the whole response. */
export function hasRawResponse({ request }: TestCase): boolean {
  return request !== undefined && scriptOf(request, false).raw;
}
