// Names that belong to a transport and not to the application. They are listed one by one, because any
// rule by prefix would also hide names that applications really use.
import {
  ATTEMPT_HEADER,
  EXPECT_HEADERS,
  OWN_CONNECTION_HEADER,
  REPEAT_HEADER,
  SERVER_SCRIPT_HEADER,
} from "../../contract/constants.js";

export const words = (text: string): string[] => text.trim().split(/\s+/);

export const PROTOCOL_HEADERS: ReadonlySet<string> = new Set([
  // HTTP
  ...words(`
    :authority :method :path :scheme :status accept accept-encoding accept-post connection content-encoding
    content-length content-type date host keep-alive server te trailer transfer-encoding user-agent vary`),
  // Browsers and CORS
  ...words(`
    accept-language access-control-allow-credentials access-control-allow-origin access-control-expose-headers
    origin priority referer sec-ch-ua sec-ch-ua-mobile sec-ch-ua-platform sec-fetch-dest sec-fetch-mode
    sec-fetch-site`),
  // Connect, gRPC and gRPC-Web
  ...words(`
    connect-accept-encoding connect-content-encoding connect-protocol-version connect-timeout-ms
    grpc-accept-encoding grpc-encoding grpc-message grpc-status grpc-status-details-bin grpc-timeout
    x-grpc-web x-user-agent`),
  // The runner's own
  ATTEMPT_HEADER,
  OWN_CONNECTION_HEADER,
  REPEAT_HEADER,
  SERVER_SCRIPT_HEADER,
  ...Object.values(EXPECT_HEADERS),
]);

/** Their values hold ids drawn afresh for each call, so only their presence is compared. */
export const TRACE_CONTEXT_HEADERS: ReadonlySet<string> = new Set(["traceparent", "grpc-trace-bin"]);
