// What the client should see if the server plays the case's script.
import { create } from "@bufbuild/protobuf";
import { type Any, anyPack } from "@bufbuild/protobuf/wkt";
import {
  type ClientCompatRequest,
  type ClientResponseResult,
  ClientResponseResultSchema,
} from "../../gen/connectrpc/conformance/v1/client_compat_pb.js";
import { StreamType } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import {
  type ConformancePayload_RequestInfo as RequestInfo,
  ConformancePayload_RequestInfoSchema as RequestInfoSchema,
} from "../../gen/connectrpc/conformance/v1/service_pb.js";
import type { Script } from "./script.js";

/** `encoding` is left without a value, which stands for the codec of the run. */
const GET_QUERY = [{ name: "encoding" }, { name: "connect", value: ["v1"] }];

export function deriveResult(
  request: ClientCompatRequest,
  { headers, trailers, data, error }: Script,
): ClientResponseResult {
  const { requestMessages, requestHeaders, timeoutMs } = request;
  const fullDuplex = request.streamType === StreamType.FULL_DUPLEX_BIDI_STREAM;
  const seenFirst: Any[] = fullDuplex ? requestMessages.slice(0, 1) : requestMessages;
  const whole = create(RequestInfoSchema, {
    requestHeaders,
    timeoutMs: timeoutMs === undefined ? undefined : BigInt(timeoutMs),
    requests: seenFirst,
    connectGetInfo: request.useGetHttpMethod ? { queryParams: GET_QUERY } : undefined,
  });
  const infoAt = (index: number): RequestInfo | undefined => {
    if (index === 0) return whole;
    return fullDuplex ? create(RequestInfoSchema, { requests: requestMessages.slice(index, index + 1) }) : undefined;
  };
  return create(ClientResponseResultSchema, {
    responseHeaders: headers,
    responseTrailers: trailers,
    payloads: data.map((bytes, index) => ({ data: bytes, requestInfo: infoAt(index) })),
    error:
      error && data.length === 0 ? { ...error, details: [...error.details, anyPack(RequestInfoSchema, whole)] } : error,
  });
}
