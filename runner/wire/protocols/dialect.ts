// What sets the protocols apart on the wire. Connect counts twice: its unary calls have no envelopes.
import { Protocol } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import type { Complain } from "../checks.js";
import { FLAG_END_STREAM, FLAG_TRAILERS } from "../envelope.js";
import type { Ending } from "../status.js";
import * as connectEnd from "./connect/end-frame.js";
import * as connectTimeout from "./connect/timeout.js";
import * as grpcTimeout from "./grpc/timeout.js";
import * as grpcWebEnd from "./grpc-web/end-frame.js";

export interface Dialect {
  readonly protocol: Protocol;
  /** The name of the codec completes it. */
  readonly contentTypePrefix: string;
  readonly encodingHeader: string;
  readonly acceptHeader: string;
  readonly timeoutHeader: string;
  parseTimeout(value: string): number | undefined;
  formatTimeout(ms: number): string;
  /** Set where the status travels in the last envelope of the body. */
  readonly endFrame?: {
    readonly flag: number;
    encodeEndFrame(ending: Ending): Buffer;
    parseEndFrame(data: Buffer, complain: Complain): Ending;
  };
}

export const CONNECT_VERSION_HEADER = "connect-protocol-version";
/** Marks the trailers among the headers of a Connect unary response. */
export const CONNECT_TRAILER_PREFIX = "trailer-";

export const CONNECT_UNARY: Dialect = {
  protocol: Protocol.CONNECT,
  contentTypePrefix: "application/",
  encodingHeader: "content-encoding",
  acceptHeader: "accept-encoding",
  timeoutHeader: "connect-timeout-ms",
  ...connectTimeout,
};

export const CONNECT_STREAM: Dialect = {
  ...CONNECT_UNARY,
  contentTypePrefix: "application/connect+",
  encodingHeader: "connect-content-encoding",
  acceptHeader: "connect-accept-encoding",
  endFrame: { flag: FLAG_END_STREAM, ...connectEnd },
};

export const GRPC: Dialect = {
  protocol: Protocol.GRPC,
  contentTypePrefix: "application/grpc+",
  encodingHeader: "grpc-encoding",
  acceptHeader: "grpc-accept-encoding",
  timeoutHeader: "grpc-timeout",
  ...grpcTimeout,
};

export const GRPC_WEB: Dialect = {
  ...GRPC,
  protocol: Protocol.GRPC_WEB,
  contentTypePrefix: "application/grpc-web+",
  endFrame: { flag: FLAG_TRAILERS, ...grpcWebEnd },
};

export function dialectOf(protocol: Protocol, unary: boolean): Dialect {
  if (protocol === Protocol.GRPC) return GRPC;
  if (protocol === Protocol.GRPC_WEB) return GRPC_WEB;
  return unary ? CONNECT_UNARY : CONNECT_STREAM;
}

export interface ContentType {
  readonly dialect: Dialect;
  readonly codec: string;
  /** The body is base64, as `application/grpc-web-text` has it. */
  readonly text: boolean;
}

/** Ignores letter case and parameters, as HTTP does. Undefined if the type belongs to none of the protocols. */
export function parseContentType(value = ""): ContentType | undefined {
  const subtype = /^application\/([^;\s]+)\s*(?:;|$)/.exec(value.toLowerCase())?.[1];
  if (subtype === undefined) return undefined;
  const [, family, codec = "proto"] = /^(grpc|grpc-web|grpc-web-text|connect(?=\+))(?:\+(.*))?$/.exec(subtype) ?? [];
  if (family === undefined) return { dialect: CONNECT_UNARY, codec: subtype, text: false };
  const dialect = family === "connect" ? CONNECT_STREAM : family === "grpc" ? GRPC : GRPC_WEB;
  return { dialect, codec, text: family === "grpc-web-text" };
}
