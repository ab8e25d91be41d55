import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import { conformanceRegistry } from "../../runner/contract/registry.js";
import { Codec, Protocol } from "../../runner/gen/connectrpc/conformance/v1/config_pb.js";
import { offerCalls } from "../shared/typescript/browser-page.js";
import { callWithConnect } from "../shared/typescript/connect-call.js";
import { baseUrl } from "../shared/typescript/server-address.js";

offerCalls((request) => {
  const createTransport = request.protocol === Protocol.CONNECT ? createConnectTransport : createGrpcWebTransport;
  const options = {
    baseUrl: baseUrl(request),
    useBinaryFormat: request.codec !== Codec.JSON,
    jsonOptions: { registry: conformanceRegistry },
    useHttpGet: request.useGetHttpMethod,
  };
  return callWithConnect(request, createTransport(options));
});
