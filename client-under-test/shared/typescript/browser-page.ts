// The page's half of a browser client. The other half is browser-host.ts.
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import {
  type ClientCompatRequest,
  ClientCompatRequestSchema,
  ClientResponseResultSchema,
} from "../../../runner/gen/connectrpc/conformance/v1/client_compat_pb.js";
import type { CallResult } from "./call-sequence.js";

/** What the host finds on the page's global object. Request and result are base64 of their binary encoding. */
export interface PageGlobals {
  makeCall(request: string, settings: PageSettings): Promise<string>;
}

export type PageSettings = Record<string, string>;

export function offerCalls(
  invoke: (request: ClientCompatRequest, settings: PageSettings) => Promise<CallResult>,
): void {
  const globals: PageGlobals = {
    makeCall: async (request, settings) => {
      const result = await invoke(fromBinary(ClientCompatRequestSchema, base64Decode(request)), settings);
      return base64Encode(toBinary(ClientResponseResultSchema, create(ClientResponseResultSchema, result)));
    },
  };
  Object.assign(globalThis, globals);
}
