// Limits of the reference sides themselves, set so that no sensible case meets them.
import type { ServerSessionOptions } from "node:http2";

const MiB = 1024 * 1024;

export const MAX_HEADER_BYTES: number = MiB;
/** For one whole body, and so for one message where no receive limit is given. */
export const MAX_BODY_BYTES: number = 256 * MiB;
export const CONNECTION_WINDOW_BYTES: number = 64 * MiB;

export const HTTP2_OPTIONS: ServerSessionOptions = {
  // A case may repeat a header that HTTP allows only once, such as content-type.
  strictSingleValueFields: false,
  maxSessionMemory: 1024,
  maxHeaderListPairs: 10_000,
  maxSendHeaderBlockLength: MAX_HEADER_BYTES,
  settings: { enablePush: false, maxHeaderListSize: MAX_HEADER_BYTES, initialWindowSize: MiB },
};

/** Every curve of TLS 1.3. With its default of `auto`, Node takes four times as long to open a connection. */
export const TLS_CURVES = "X25519:P-256:P-384:P-521:X448";
